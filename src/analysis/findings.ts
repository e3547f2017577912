import {
  textOf,
  type DeploymentFault,
  type Fault,
  type Options,
  type Proposal,
  type Rule,
  type Service,
} from '../../rules/rule.js';
import type { TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import type { Line, Place } from '../source/place.js';
import { labelOf, nodesOf, placeOf, type Site } from '../source/site.js';
import type { Shutdown } from '../timeline/shutdown.js';
import type { Runs } from '../timeline/timeline.js';
import { originOf } from './gate/bench.js';
import type { Gate } from './gate/gate.js';
import type { Target } from './gate/trial.js';
import { inOwnCode } from './installed.js';
import type { Analysis, Finding, NamedShutdown, Suggestion, TraceStep } from './report.js';

const MAX_TRACE_STEPS = 12;

function stepsAt(nodes: readonly TS.Node[]): TraceStep[] {
  const kept = nodes.length > MAX_TRACE_STEPS ? [...nodes.slice(0, 2), ...nodes.slice(2 - MAX_TRACE_STEPS)] : nodes;
  return kept.map((node) => ({ place: placeOf(node), label: labelOf(node) }));
}

function startOfLine(at: Line): Place {
  return { column: 1, endLine: at.line, endColumn: 1, start: 0, end: 0, ...at };
}

function sentenceFor(condition: string | undefined): string {
  return condition ? ` This is so where ${condition}.` : '';
}

/** From the registration, through each call, to the fault. */
function traceOf(site: Site, { handler }: Shutdown): TraceStep[] {
  const calls = [...new Set(nodesOf(site))].reverse();
  const from = calls.findLastIndex((node) => handler.registrations.includes(node));
  return stepsAt(from >= 0 ? calls.slice(from) : [handler.registrations[0] as TS.Node, ...calls]);
}

/** From the entry file to some code of start-up. An import leaves no call behind, so the file's first line stands for it. */
function traceFrom(entry: string, site: Site): TraceStep[] {
  const steps = stepsAt([...new Set(nodesOf(site))].reverse());
  const first = steps.findIndex(({ place }) => place.file === entry);
  return first >= 0
    ? steps.slice(first)
    : [{ place: startOfLine({ file: entry, line: 1 }), label: 'start-up' }, ...steps];
}

function suggestionOf(rule: Rule, proposal: Proposal): Suggestion {
  const { messageId, data, fix, also, isTentative } = proposal;
  return { messageId, data, fix, message: textOf(rule, proposal), isWhole: !isTentative && also.length === 0 };
}

/** What is offered for a fault, of which the first proposal is not an automatic fix. */
function offersOf(
  target: Target,
  proposal: Proposal | undefined,
  { trial }: Gate,
): Pick<Finding, 'suggestions' | 'trial'> {
  if (!proposal) return { suggestions: [] };
  return { suggestions: [suggestionOf(target.rule, proposal)], ...(trial && { trial: () => trial(target) }) };
}

function inCode(
  rule: Rule,
  fault: Fault,
  { id, service, shutdown }: NamedShutdown,
  others: readonly string[],
  gate: Gate,
): Finding {
  const { messageId, site } = fault;
  const data = { ...fault.data, condition: sentenceFor(shutdown.condition) };
  const proposals: Target['proposals'] = (files) => rule.remedy?.inShutdown(fault, shutdown, files) ?? [];
  const [proposal] = proposals(gate.files);
  const objection = proposal?.mayBeFix ? gate.objectionTo({ rule, fault, shutdown, proposal }) : undefined;
  const isFix = proposal?.mayBeFix && objection === undefined;
  return {
    rule: rule.name,
    messageId,
    data,
    message: textOf(rule, { messageId, data }),
    place: placeOf(site.node),
    handler: id,
    handlers: [...new Set([id, ...others])],
    services: [service],
    trace: traceOf(site, shutdown),
    fix: isFix ? proposal.fix : undefined,
    objection,
    ...offersOf({ rule, fault, proposals, origin: originOf(shutdown) }, isFix ? undefined : proposal, gate),
  };
}

function inService(rule: Rule, fault: DeploymentFault, id: string, service: Service, gate: Gate): Finding {
  const { entry, condition, settings, signal = 'SIGTERM' } = service;
  const proposals: Target['proposals'] = (files) => rule.remedy?.inService(fault, service, files) ?? [];
  const [proposal] = proposals(gate.files);
  const { messageId, at, site } = fault;
  const data = { ...fault.data, condition: sentenceFor(condition) };
  return {
    rule: rule.name,
    messageId,
    data,
    message: textOf(rule, { messageId, data }),
    place: startOfLine(at),
    handler: undefined,
    handlers: [],
    services: [id],
    trace: site ? traceFrom(entry, site) : [],
    fix: undefined,
    ...offersOf({ rule, fault, proposals, origin: { files: [entry], settings, signal } }, proposal, gate),
  };
}

function joined<Found extends Finding>(
  first: Found,
  { handlers, services }: Pick<Finding, 'handlers' | 'services'>,
): Found {
  return {
    ...first,
    handlers: [...new Set([...first.handlers, ...handlers])],
    services: [...new Set([...first.services, ...services])],
  };
}

/** The last place on a finding's way that is in the file where that way begins. */
export function placeInEntry({ trace, place }: Finding): Place {
  return trace.findLast((step) => step.place.file === trace[0]?.place.file)?.place ?? place;
}

/** Services that share the code of an intake each need a handler of their own, so each is told in its entry file. */
function apart(findings: readonly Finding[]): Finding[] {
  const isShared = (finding: Finding): boolean =>
    findings.some(
      (other) =>
        other !== finding && other.place.file === finding.place.file && other.place.start === finding.place.start,
    );
  return findings.map((finding) => (isShared(finding) ? { ...finding, place: placeInEntry(finding) } : finding));
}

/** What one rule finds, once for each handler and place. The settings of each handler's file have yet to be applied. */
export function findingsOf(analysis: Analysis, rule: Rule, options: Options, gate: Gate): Finding[] {
  const found = new Map<string, Finding>();
  /** A fault of the whole shutdown is one, wherever each configuration shows it. */
  const firstKeys = new Map<string, string>();
  function add(key: string, service: string, make: () => Finding): void {
    const known = found.get(key);
    found.set(key, known ? joined(known, { handlers: [], services: [service] }) : make());
  }
  for (const named of analysis.shutdowns)
    for (const fault of rule.inShutdown?.(named.shutdown, options) ?? []) {
      const { file, start } = placeOf(fault.site.node);
      const sharing = fault.sharedWith
        ? analysis.shutdowns.filter(({ shutdown }) => fault.sharedWith?.includes(shutdown.handler))
        : [];
      const others = sharing.map(({ id }) => id);
      const asWhole = `${named.id}:${named.service}`;
      const key = (fault.sharedWith && firstKeys.get(asWhole)) ?? `${named.id}:${file}:${start}`;
      firstKeys.set(asWhole, key);
      add(key, named.service, () =>
        inOwnCode(inCode(rule, fault, named, others, gate), fault.site, named.shutdown.handler),
      );
    }
  for (const { id, service } of rule.inService ? analysis.services() : [])
    for (const fault of rule.inService?.(service) ?? []) {
      // One handler would serve every configuration and deployment.
      const key = fault.site ? id : `${fault.at.file}:${fault.at.line}`;
      add(key, id, () => inService(rule, fault, id, service, gate));
    }
  return rule.inService ? apart([...found.values()]) : [...found.values()];
}

/** One rule speaks once at one place, however many signals, hooks or entry files lead there. */
export function merged<Found extends Finding>(findings: readonly Found[]): Found[] {
  const byPlace = new Map<string, Found>();
  for (const finding of findings) {
    const { file, line, start } = finding.place;
    const key = `${finding.rule}:${file}:${line}:${start}`;
    byPlace.set(key, joined(byPlace.get(key) ?? finding, finding));
  }
  return [...byPlace.values()];
}

/** The files in which a shutdown is seen to do something. */
export const filesRunBy = memoise(({ clean, stuckWork }: Runs): ReadonlySet<string> => {
  const moments = [clean, stuckWork].flatMap(({ events, waits, timers }) => [
    ...events,
    ...waits.map(({ begin }) => begin),
    ...timers.map(({ armed }) => armed),
  ]);
  return new Set(moments.map(({ site }) => placeOf(site.node).file));
});
