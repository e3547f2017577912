/** The one test of whether an edit is safe: the edited programs are rehearsed again, and compared with what they were. */
import { isCertainLimit, timersOf } from '../../../rules/fixes/editing/budget.js';
import type { Fault, Workspace, Proposal, Rule } from '../../../rules/rule.js';
import { RULES } from '../../../rules/index.js';
import { isSource } from '../../source/file-kinds.js';
import type { Gap } from '../../source/place.js';
import { placeOf } from '../../source/site.js';
import { type Shutdown } from '../../timeline/shutdown.js';
import type { Analysis, Tried } from '../report.js';
import { faultsOf, newFault, surplus, worsening, type OptionsOf, type Stop } from './comparison.js';
import { editedBy, filesIn } from './overlay.js';
import { firstOf } from '../../../rules/fixes/editing/proposal.js';
import { type Comparison, type Surroundings, Bench, originOf, type Judge } from './bench.js';
import { type Target, trySuggestions } from './trial.js';
import { LIMITS } from '../../shutdown/limits.js';

/** An edit, and the fault that it is meant to cure. */
export interface Cure {
  readonly rule: Rule;
  readonly fault: Fault;
  readonly shutdown: Shutdown;
  readonly proposal: Proposal;
}

export interface Gate {
  /** Says how an automatic fix would make things worse. Undefined if it is safe. */
  readonly objectionTo: (cure: Cure) => string | undefined;
  /** Rehearses the suggestions for a fault. Only a front door that applies them has it. */
  readonly trial?: (target: Target) => Tried;
  readonly files: Workspace;
}

function isUnreadDeployment({ file, reason }: Gap): boolean {
  return !isSource(file) || /\bdeployment\b/.test(reason);
}

function faultLeft({ rule, fault }: Cure, { pairs }: Comparison, optionsOf: OptionsOf): string | undefined {
  const { file, start } = placeOf(fault.site.node);
  const isIt = ({ site }: Fault): boolean => placeOf(site.node).file === file && placeOf(site.node).start === start;
  const counts = pairs.map(({ before, after }) => {
    const found = faultsOf(before, rule, optionsOf);
    const own = found.filter(isIt).length;
    return { own, isCured: faultsOf(after, rule, optionsOf).length <= found.length - own };
  });
  return counts.some(({ own }) => own > 0) && counts.every(({ isCured }) => isCured) ? undefined : 'the fault stays';
}

function unsureLimit({ limitMs }: Proposal, { pairs, before: { gaps } }: Comparison): string | undefined {
  if (limitMs === undefined) return undefined;
  const armed = ({ shutdowns: [one] }: Stop): number =>
    one ? timersOf(one).filter(({ delayMs }) => delayMs === limitMs).length : 0;
  const shutdowns = pairs.flatMap(({ before, after }) => (armed(after) > armed(before) ? before.shutdowns : []));
  if (!shutdowns.every((shutdown) => isCertainLimit(limitMs, shutdown)))
    return 'the time limit would not be one that the settings, or all the deployments, state';
  const isSet = shutdowns.every(({ settings }) => settings.graceMs !== undefined || settings.budgetMs === limitMs);
  return !isSet && gaps.some(isUnreadDeployment)
    ? 'a deployment that was not read might lose time that it has'
    : undefined;
}

/** What the engine could see before, and no longer can. */
function lostSight({ before, after, added, removed }: Comparison): string | undefined {
  if (added.length + removed.length > 0) return 'other programs or signals reach the handlers';
  const reasonsOf = ({ gaps }: Analysis): string[] => gaps.map(({ reason }) => reason);
  const [gap] = surplus(reasonsOf(after), reasonsOf(before));
  return gap && `there is a new gap (${gap})`;
}

function hear(around: Surroundings, cure: Cure): string | undefined {
  const { proposal, shutdown } = cure;
  const bench = new Bench(around, originOf(shutdown), editedBy(proposal, around.repository));
  const worse: Judge = (comparison) =>
    lostSight(comparison) ??
    firstOf(
      comparison.pairs,
      ({ before, after }) => newFault(before, after, bench.optionsOf) ?? worsening(before, after),
    );
  const main = bench.compare();
  return (
    worse(main) ??
    faultLeft(cure, main, bench.optionsOf) ??
    unsureLimit(proposal, main) ??
    bench.underOtherSignals(main, (comparison) => worse(comparison) ?? unsureLimit(proposal, comparison))
  );
}

/** A rehearsal that breaks costs the edit, and never the finding. */
function guarded<Result>(rehearse: () => Result, object: (objection: string) => Result): Result {
  try {
    return rehearse();
  } catch (error) {
    return object(`the code could not be rehearsed (${String(error)})`);
  }
}

/** `answers` remembers what was decided. It may outlive the gate, for as long as no file changes. */
export function gateFor(around: Surroundings, answers = new Map<string, string | undefined>()): Required<Gate> {
  function objectionTo(cure: Cure): string | undefined {
    const { rule, fault, shutdown, proposal } = cure;
    if (!around.isFixing && shutdown.runs.steps > LIMITS.listingSteps)
      return 'the program is too large to rehearse again';
    const options = RULES.map((one) => around.optionsFor(one, proposal.fix.file));
    const key = JSON.stringify([rule.name, placeOf(fault.site.node), proposal, shutdown.settings, options]);
    if (!answers.has(key))
      answers.set(
        key,
        guarded(
          () => hear(around, cure),
          (objection) => objection,
        ),
      );
    return answers.get(key);
  }
  const trial = (target: Target): Tried =>
    guarded(
      () => trySuggestions(around, target),
      (objection) => ({ objection }),
    );
  return { objectionTo, trial, files: filesIn(around.repository) };
}
