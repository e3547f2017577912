/** The one test of whether an edit is safe: the edited programs are rehearsed again, and compared with what they were. */
import path from 'node:path';
import { isCertainLimit, timersOf } from '../../../rules/fixes/editing/budget.js';
import { isInExportingFile } from '../../../rules/fixes/editing/names.js';
import type { Fault, Options, Proposal, Rule } from '../../../rules/rule.js';
import { RULES } from '../../../rules/index.js';
import type { Settings } from '../../settings/settings.js';
import { isSource } from '../../source/file-kinds.js';
import { parse } from '../../source/parse.js';
import type { Gap } from '../../source/place.js';
import type { Repository } from '../../source/repository.js';
import { placeOf } from '../../source/site.js';
import { eventsOf, type Shutdown } from '../../timeline/shutdown.js';
import type { Runs } from '../../timeline/timeline.js';
import type { Analyser } from '../analyser.js';
import type { Analysis } from '../report.js';
import { faultsOf, isReload, recordOf, surplus, worsening, type OptionsOf, type Stop } from './comparison.js';
import { applyEdits, namesOf, withOverlay, type Overlay } from './overlay.js';
import { sendingOnly, signalsIn, withReloadFirst } from './reloads.js';

/** An edit, and the fault that it is meant to cure. */
export interface Cure {
  readonly rule: Rule;
  readonly fault: Fault;
  readonly shutdown: Shutdown;
  readonly proposal: Proposal;
}

/** Says how an edit would make things worse. Undefined if it is safe. */
export type Gate = (cure: Cure) => string | undefined;

export interface Surroundings {
  readonly repository: Repository;
  readonly analyser: Analyser;
  readonly settingsFor: (file: string) => Settings;
  /** The options of any rule, on or off, for the handlers in a file. */
  readonly optionsFor: (rule: Rule, file: string) => Options;
}

/** The programs that read an edited file, without the edit and with it. */
interface Comparison {
  readonly pairs: readonly { readonly before: Stop; readonly after: Stop }[];
  readonly gaps: readonly Gap[];
  /** What the engine could see before, and no longer can. */
  readonly lostSight: string | undefined;
}

function stopsOf({ shutdowns }: Analysis): Stop[] {
  const byRuns = new Map<Runs, Shutdown[]>();
  for (const { shutdown } of shutdowns) {
    if (!byRuns.has(shutdown.runs)) byRuns.set(shutdown.runs, []);
    byRuns.get(shutdown.runs)?.push(shutdown);
  }
  return [...byRuns].map(([runs, all]) => ({ runs, shutdowns: all }));
}

/** The files that register what a signal runs. */
function filesOf({ clean }: Runs): string[] {
  const hooks = eventsOf(clean, 'enter').flatMap(({ handler }) => handler?.registrations ?? []);
  const nodes = [...clean.listeners.map(({ registration }) => registration.node), ...hooks];
  return [...new Set(nodes.map((node) => placeOf(node).file))];
}

function isUnreadDeployment({ file, reason }: Gap): boolean {
  return !isSource(file) || /\bdeployment\b/.test(reason);
}

function firstAmong<Item>(items: Iterable<Item>, object: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const objection = object(item);
    if (objection !== undefined) return objection;
  }
  return undefined;
}

/** One edit's way through the gate. */
class Hearing {
  readonly #edited: Overlay;
  readonly #optionsOf: OptionsOf;
  /** The files whose handlers may run the edited code, or share a process with one that does. */
  readonly #candidates: readonly string[];

  constructor(
    private readonly around: Surroundings,
    private readonly cure: Cure,
  ) {
    const { repository, optionsFor } = around;
    const { file, edits } = cure.proposal.fix;
    const text = applyEdits(repository.read(file).text ?? '', edits);
    this.#edited = new Map(namesOf(repository, file).map((name) => [name, text]));
    this.#optionsOf = (rule, { handler }) =>
      optionsFor(rule, handler.registrations[0]?.getSourceFile().fileName ?? file);
    this.#candidates = this.#findCandidates();
  }

  objection(): string | undefined {
    const main = this.#compare(this.#candidates, this.around.settingsFor);
    return (
      this.#worsening(main) ??
      this.#faultLeft(main) ??
      this.#unsureLimit(main) ??
      firstAmong(this.#otherSignals(main), (signal) => this.#underSignal(signal, main))
    );
  }

  #findCandidates(): string[] {
    const { repository, analyser, settingsFor } = this.around;
    const { file } = this.cure.proposal.fix;
    const { source } = parse(repository, file);
    const [owner] = repository.packagesOf(file);
    // Other packages can call into a file only through its exports, or load it under another name.
    const isPrivate = owner && source && !isInExportingFile(source) && this.#edited.size === 1;
    const nearby = repository
      .ownSourcesIn(isPrivate ? path.posix.dirname(owner.file) : repository.root)
      .filter((one) => analyser.mayHoldHandler(one, settingsFor(one)));
    const own = [...this.#edited.keys(), ...filesOf(this.cure.shutdown.runs)];
    const beside = stopsOf(analyser.analyse({ files: own, settingsFor })).flatMap(({ runs }) => filesOf(runs));
    return [...new Set([...own, ...beside, ...nearby])].sort();
  }

  /** `prepare` gives further files to replace, with the edit and without it. */
  #compare(
    files: readonly string[],
    settingsFor: Surroundings['settingsFor'],
    prepare = (): Overlay => new Map(),
  ): Comparison {
    const { repository, analyser } = this.around;
    const analyse = (): Analysis => withOverlay(repository, prepare(), () => analyser.analyse({ files, settingsFor }));
    const [first, second] = [analyse(), withOverlay(repository, this.#edited, analyse)];
    const [old, fresh] = [stopsOf(first), stopsOf(second)];
    // The engine rehearses a program again only if it read a file that has changed.
    const pairs = old
      .map((before, index) => ({ before, after: fresh[index] ?? before }))
      .filter(({ before, after }) => before.runs !== after.runs);
    const reasonsOf = ({ gaps }: Analysis): string[] => gaps.map(({ reason }) => reason);
    const [newGap] = surplus(reasonsOf(second), reasonsOf(first));
    const gap = newGap && `there is a new gap (${newGap})`;
    const lostSight = old.length === fresh.length ? gap : 'other programs or signals reach the handlers';
    return { pairs, gaps: first.gaps, lostSight };
  }

  #worsening({ pairs, lostSight }: Comparison): string | undefined {
    return lostSight ?? firstAmong(pairs, ({ before, after }) => worsening(before, after, this.#optionsOf));
  }

  #faultLeft({ pairs }: Comparison): string | undefined {
    const { rule, fault } = this.cure;
    const { file, start } = placeOf(fault.site.node);
    const isIt = ({ site }: Fault): boolean => placeOf(site.node).file === file && placeOf(site.node).start === start;
    const counts = pairs.map(({ before, after }) => {
      const found = faultsOf(before, rule, this.#optionsOf);
      const own = found.filter(isIt).length;
      return { own, isCured: faultsOf(after, rule, this.#optionsOf).length <= found.length - own };
    });
    return counts.some(({ own }) => own > 0) && counts.every(({ isCured }) => isCured) ? undefined : 'the fault stays';
  }

  #unsureLimit({ pairs, gaps }: Comparison): string | undefined {
    const { limitMs } = this.cure.proposal;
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

  /** The signals that the programs may listen for, and that no rehearsal has yet sent to each of their listeners. */
  #otherSignals({ pairs }: Comparison): Set<string> {
    const { repository } = this.around;
    const shutdowns = pairs.flatMap(({ before }) => before.shutdowns);
    const shared = shutdowns.flatMap(({ handler, runs }) => [...handler.signals].filter((one) => one !== runs.signal));
    const named = this.#candidates.flatMap((file) => signalsIn(repository.read(file).text ?? ''));
    return new Set([...shared, ...named.filter((one) => !this.#isStopSignal(one))]);
  }

  #isStopSignal(signal: string): boolean {
    return this.cure.shutdown.settings.signals.includes(signal);
  }

  #underSignal(signal: string, main: Comparison): string | undefined {
    const { repository, settingsFor } = this.around;
    const own = [...new Set(main.pairs.flatMap(({ before }) => filesOf(before.runs)))];
    const naming = this.#isStopSignal(signal)
      ? []
      : this.#candidates.filter((file) => repository.read(file).text?.includes(signal));
    const alone = this.#compare([...new Set([...own, ...naming])], (file) => sendingOnly(settingsFor(file))(signal));
    const reloads = alone.pairs.filter(({ before }) => !this.#isStopSignal(signal) && isReload(before));
    const objection = reloads.some(({ before, after }) => recordOf(before) !== recordOf(after))
      ? 'the reload is not what it was'
      : (this.#worsening(alone) ?? this.#unsureLimit(alone));
    if (objection !== undefined) return `on ${signal}, ${objection}`;
    if (reloads.length === 0) return undefined;

    const stop = this.cure.shutdown.runs.signal;
    const homes = reloads.flatMap(({ before }) => filesOf(before.runs).slice(0, 1));
    const reloadFirst = (): Overlay =>
      new Map(homes.map((file) => [file, withReloadFirst(repository, file, signal, stop)]));
    const later = this.#worsening(this.#compare(own, settingsFor, reloadFirst));
    return later && `on ${stop} after ${signal}, ${later}`;
  }
}

/** A rehearsal that breaks costs the fix, and never the finding. */
function hear(around: Surroundings, cure: Cure): string | undefined {
  try {
    return new Hearing(around, cure).objection();
  } catch (error) {
    return `the code could not be rehearsed (${String(error)})`;
  }
}

/** `answers` remembers what was decided. It may outlive the gate, for as long as no file changes. */
export function gateFor(around: Surroundings, answers = new Map<string, string | undefined>()): Gate {
  return (cure) => {
    const { rule, fault, shutdown, proposal } = cure;
    const options = RULES.map((one) => around.optionsFor(one, proposal.fix.file));
    const key = JSON.stringify([rule.name, placeOf(fault.site.node), proposal, shutdown.settings, options]);
    if (!answers.has(key)) answers.set(key, hear(around, cure));
    return answers.get(key);
  };
}
