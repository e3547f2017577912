import type { DeploymentFault, Fault, Message, Options, Proposal, Rule } from '../../rules/rule.js';
import type { TS } from '../source/compiler.js';
import { labelOf, nodesOf, placeOf, type Site } from '../source/site.js';
import { failsWhenClean, type Shutdown } from '../timeline/shutdown.js';
import type { Gate } from './gate/gate.js';
import type { Analysis, Finding, Suggestion, TraceStep } from './report.js';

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

function suggestionOf(rule: Rule, proposal: Proposal): Suggestion {
  const { messageId, data, fix } = proposal;
  return { messageId, data, fix, message: textOf(rule, proposal) };
}

function inCode(rule: Rule, fault: Fault, handler: string, shutdown: Shutdown, gate: Gate): Finding {
  const { messageId, site } = fault;
  const data = { ...fault.data, condition: shutdown.condition ? ` This is so where ${shutdown.condition}.` : '' };
  // An edit needs a rehearsal that can be trusted to its end.
  const remedy = failsWhenClean(shutdown) ? undefined : rule.remedy;
  const proposal = remedy?.propose(fault, shutdown);
  const objection = proposal?.mayBeFix ? gate({ rule, fault, shutdown, proposal }) : undefined;
  const isFix = proposal?.mayBeFix && objection === undefined;
  return {
    rule: rule.name,
    messageId,
    data,
    message: textOf(rule, { messageId, data }),
    place: placeOf(site.node),
    handler,
    trace: traceOf(site, shutdown),
    fix: isFix ? proposal.fix : undefined,
    objection,
    suggestions: proposal && !isFix ? [suggestionOf(rule, proposal)] : [],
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

/** What one rule finds. A fault that shows in several runs or programs is reported once. */
export function findingsOf(analysis: Analysis, rule: Rule, options: Options, gate: Gate): Finding[] {
  const found = new Map<string, Finding>();
  function add(key: string, make: () => Finding): void {
    if (!found.has(key)) found.set(key, make());
  }
  for (const { id, shutdown } of analysis.shutdowns)
    for (const fault of rule.inShutdown?.(shutdown, options) ?? []) {
      const { file, start } = placeOf(fault.site.node);
      add(`${id}:${file}:${start}`, () => inCode(rule, fault, id, shutdown, gate));
    }
  for (const service of rule.inService ? analysis.services() : [])
    for (const fault of rule.inService?.(service) ?? [])
      add(`${fault.at.file}:${fault.at.line}`, () => inDeployment(rule, fault));
  return [...found.values()];
}
