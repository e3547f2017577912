import { isDeepStrictEqual } from 'node:util';
import type { DeploymentFault, Fault, Message, Options, Rule } from '../../rules/rule.js';
import type { TS } from '../source/compiler.js';
import { labelOf, nodesOf, placeOf, type Site } from '../source/site.js';
import { failsWhenClean, type Shutdown } from '../timeline/shutdown.js';
import type { Analysis, Finding, Fix, TraceStep } from './report.js';

const MAX_TRACE_STEPS = 12;

function textOf(rule: Rule, { messageId, data }: Message): string {
  return (rule.messages[messageId] ?? '').replace(/\{\{(\w+)\}\}/g, (_, slot: string) => data[slot] ?? '');
}

/** From the registration, through each call, to the fault. */
function traceOf(site: Site, { handler }: Shutdown): TraceStep[] {
  const calls = [...new Set(nodesOf(site))].reverse();
  const from = calls.findLastIndex((node) => handler.registrations.includes(node));
  const nodes = from >= 0 ? calls.slice(from) : [handler.registrations[0] as TS.Node, ...calls];
  const kept = nodes.length > MAX_TRACE_STEPS ? [...nodes.slice(0, 2), ...nodes.slice(2 - MAX_TRACE_STEPS)] : nodes;
  return kept.map((node) => ({ place: placeOf(node), label: labelOf(node) }));
}

function inCode(rule: Rule, fault: Fault, handler: string, shutdown: Shutdown): Finding {
  const { messageId, data, site } = fault;
  // An edit needs a rehearsal that can be trusted to its end.
  const remedy = failsWhenClean(shutdown) ? undefined : rule.remedy;
  const { fix, suggestions = [] } = remedy?.propose(fault, shutdown) ?? {};
  return {
    rule: rule.name,
    messageId,
    data,
    message: textOf(rule, fault),
    place: placeOf(site.node),
    handler,
    trace: traceOf(site, shutdown),
    fix,
    suggestions: suggestions.map((suggestion) => ({ ...suggestion, message: textOf(rule, suggestion) })),
  };
}

function inDeployment(rule: Rule, fault: DeploymentFault): Finding {
  const { messageId, data, at } = fault;
  const place = { column: 1, endLine: at.line, endColumn: 1, start: 0, end: 0, ...at };
  return {
    rule: rule.name,
    messageId,
    data,
    message: textOf(rule, fault),
    place,
    handler: undefined,
    trace: [],
    fix: undefined,
    suggestions: [],
  };
}

function proposes(rule: Rule, shutdown: Shutdown, options: Options, fix: Fix | undefined): boolean {
  return (rule.inShutdown?.(shutdown, options) ?? []).some((fault) =>
    isDeepStrictEqual(rule.remedy?.propose(fault, shutdown)?.fix, fix),
  );
}

/** What one rule finds. A fault that shows in several runs or programs is reported once. */
export function findingsOf(analysis: Analysis, rule: Rule, options: Options): Finding[] {
  const found = new Map<string, Finding>();
  function add(key: string, make: () => Finding): void {
    if (!found.has(key)) found.set(key, make());
  }
  for (const { id, shutdown } of analysis.shutdowns)
    for (const fault of rule.inShutdown?.(shutdown, options) ?? []) {
      const { file, start } = placeOf(fault.site.node);
      add(`${id}:${file}:${start}`, () => {
        const finding = inCode(rule, fault, id, shutdown);
        // Several programs may share a handler, and an edit that suits one can cut another's drain short.
        const others = analysis.shutdowns.filter((other) => other.id === id && other.shutdown !== shutdown);
        return finding.fix && !others.every((other) => proposes(rule, other.shutdown, options, finding.fix))
          ? { ...finding, fix: undefined }
          : finding;
      });
    }
  for (const service of rule.inService ? analysis.services() : [])
    for (const fault of rule.inService?.(service) ?? [])
      add(`${fault.at.file}:${fault.at.line}`, () => inDeployment(rule, fault));
  return [...found.values()];
}
