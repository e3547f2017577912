/** Rehearses the programs that an edit reaches, without the edit and with it. */
import path from 'node:path';
import { isInExportingFile } from '../../../rules/fixes/editing/names.js';
import type { Options, Rule } from '../../../rules/rule.js';
import type { Settings } from '../../settings/settings.js';
import { isSource } from '../../source/file-kinds.js';
import { memoise } from '../../source/memoise.js';
import { parse } from '../../source/parse.js';
import type { Repository } from '../../source/repository.js';
import { placeOf } from '../../source/site.js';
import { eventsOf, type Shutdown } from '../../timeline/shutdown.js';
import type { Runs } from '../../timeline/timeline.js';
import type { Analyser } from '../analyser.js';
import type { Analysis, NamedShutdown } from '../report.js';
import { isReload, recordOf, type OptionsOf, type Stop } from './comparison.js';
import { namesOf, withOverlay, type Overlay } from './overlay.js';
import { sendingOnly, signalsIn, withReloadFirst } from './reloads.js';
import { firstOf } from '../../../rules/fixes/editing/proposal.js';

export interface Surroundings {
  readonly repository: Repository;
  readonly analyser: Analyser;
  readonly settingsFor: (file: string) => Settings;
  /** The edits are wanted now. Otherwise they are only to be listed, which is not worth a long rehearsal. */
  readonly isFixing: boolean;
  /** Whether a rule is on for the handlers in a file. */
  readonly isOn: (rule: Rule, file: string) => boolean;
  /** The options of any rule, on or off, for the handlers in a file. */
  readonly optionsFor: (rule: Rule, file: string) => Options;
}

/** The program for whose sake an edit is made. */
export interface Origin {
  /** Its entry file, or the files of its handlers. */
  readonly files: readonly string[];
  readonly settings: Settings;
  readonly signal: string;
}

/** The programs that read an edited file, without the edit and with it. */
export interface Comparison {
  readonly before: Analysis;
  readonly after: Analysis;
  readonly pairs: readonly { readonly before: Stop; readonly after: Stop }[];
  /** The stops that only the edited programs have, and those that they no longer have. */
  readonly added: readonly Stop[];
  readonly removed: readonly Stop[];
}

/** Says how a comparison is worse. */
export type Judge = (comparison: Comparison) => string | undefined;

/** By the service, configuration and signal. */
function stopsOf({ shutdowns }: Analysis): Map<string, Stop> {
  const byRuns = new Map<Runs, NamedShutdown[]>();
  for (const named of shutdowns) byRuns.set(named.shutdown.runs, [...(byRuns.get(named.shutdown.runs) ?? []), named]);
  const stops = new Map<string, Stop>();
  for (const [runs, all] of byRuns) {
    let key = `${all[0]?.service}:${all[0]?.shutdown.condition}:${runs.signal}`;
    while (stops.has(key)) key += '+';
    stops.set(key, { runs, shutdowns: all.map(({ shutdown }) => shutdown) });
  }
  return stops;
}

/** The files that register what a signal runs. */
export function filesOf({ clean }: Runs): string[] {
  const hooks = eventsOf(clean, 'enter').flatMap(({ handler }) => handler?.registrations ?? []);
  const nodes = [...clean.listeners.map(({ registration }) => registration.node), ...hooks];
  return [...new Set(nodes.map((node) => placeOf(node).file))];
}

/** The programs as they are, by the files that were asked about. Each edit is compared with the same ones. */
const unedited = memoise((_: Surroundings) => new Map<string, Analysis>());

export class Bench {
  /** The files whose handlers may run the edited code, or share a process with one that does. */
  readonly #candidates: readonly string[];

  constructor(
    private readonly around: Surroundings,
    private readonly origin: Origin,
    private readonly edited: Overlay,
  ) {
    this.#candidates = this.#findCandidates();
  }

  readonly optionsOf: OptionsOf = (rule, { handler }) =>
    this.around.optionsFor(rule, handler.registrations[0]?.getSourceFile().fileName ?? this.origin.files[0] ?? '');

  /** With `signal`, only that one is sent. `prepare` gives further files to replace, with the edit and without it. */
  compare(files = this.#candidates, signal?: string, prepare?: () => Overlay): Comparison {
    const { repository, analyser } = this.around;
    const analyse = (by: Analyser): Analysis =>
      withOverlay(repository, prepare?.() ?? new Map(), () => this.#analyse(by, files, signal));
    const before = prepare ? analyse(analyser) : this.#unedited(files, signal);
    const isOnlyCode = [...this.edited.keys()].every(isSource);
    // The analyser watches only the files that held a handler, and an edit may write a file's first.
    const noteEdits = (): void => {
      for (const file of isOnlyCode ? this.edited.keys() : []) analyser.noteEdit(file);
    };
    const after = withOverlay(repository, this.edited, () => {
      noteEdits();
      return analyse(isOnlyCode ? analyser : analyser.afresh());
    });
    noteEdits();
    const [old, fresh] = [stopsOf(before), stopsOf(after)];
    // The engine rehearses a program again only if it read a file that has changed.
    const pairs = [...old]
      .map(([key, stop]) => ({ before: stop, after: fresh.get(key) ?? stop }))
      .filter((pair) => pair.before.runs !== pair.after.runs);
    const onlyIn = (one: typeof old, other: typeof old): Stop[] =>
      [...one].flatMap(([key, stop]) => (other.has(key) ? [] : stop));
    return { before, after, pairs, added: onlyIn(fresh, old), removed: onlyIn(old, fresh) };
  }

  /** Asks the same of each signal that the programs may listen for, and that `main` has not sent to all its listeners. */
  underOtherSignals(main: Comparison, judge: Judge): string | undefined {
    const { repository } = this.around;
    const shutdowns = main.pairs.flatMap(({ before }) => before.shutdowns);
    const shared = shutdowns.flatMap(({ handler, runs }) => [...handler.signals].filter((one) => one !== runs.signal));
    const named = this.#candidates.flatMap((file) => signalsIn(repository.read(file).text ?? ''));
    // A framework listens for a dozen signals. Those that no code names, and that run the same handlers, fare alike.
    const kindOf = (signal: string): string =>
      named.includes(signal) || this.#isStopSignal(signal)
        ? signal
        : shutdowns.map(({ handler }) => handler.signals.has(signal)).join();
    const distinct = new Map(shared.map((signal) => [kindOf(signal), signal])).values();
    const signals = new Set([...distinct, ...named.filter((one) => !this.#isStopSignal(one))]);
    return main.pairs.length > 0 ? firstOf(signals, (signal) => this.#underSignal(signal, main, judge)) : undefined;
  }

  #analyse(analyser: Analyser, files: readonly string[], signal: string | undefined): Analysis {
    const { settingsFor: usual, isFixing } = this.around;
    const settingsFor = signal ? (file: string) => sendingOnly(usual(file))(signal) : usual;
    const analysis = analyser.analyse({ files, settingsFor });
    // These are worked out when first asked for, which has to be while the text is in place.
    const services = isFixing ? analysis.services() : undefined;
    return services ? { ...analysis, services: () => services } : analysis;
  }

  #unedited(files: readonly string[], signal?: string): Analysis {
    const [known, key] = [unedited(this.around), [signal, ...files].join('\0')];
    if (!known.has(key)) known.set(key, this.#analyse(this.around.analyser, files, signal));
    return known.get(key) as Analysis;
  }

  #findCandidates(): string[] {
    const { repository, analyser, settingsFor } = this.around;
    const sources = [...this.edited.keys()].filter((file) => isSource(file) && repository.has(file));
    const folders = sources.map((file) => {
      const { source } = parse(repository, file);
      const [owner] = repository.packagesOf(file);
      // Other packages can call into a file only through its exports, or load it under another name.
      const isPrivate = owner && source && !isInExportingFile(source) && namesOf(repository, file).length === 1;
      return isPrivate ? path.posix.dirname(owner.file) : repository.root;
    });
    const nearby = [...new Set(folders)]
      .flatMap((folder) => repository.ownSourcesIn(folder))
      .filter((one) => analyser.mayHoldHandler(one, settingsFor(one)));
    const own = [...sources, ...this.origin.files];
    const beside = [...stopsOf(this.#unedited([...new Set(own)].sort())).values()].flatMap(({ runs }) => filesOf(runs));
    return [...new Set([...own, ...beside, ...nearby])].sort();
  }

  #isStopSignal(signal: string): boolean {
    return this.origin.settings.signals.includes(signal);
  }

  #underSignal(signal: string, main: Comparison, judge: Judge): string | undefined {
    const { repository } = this.around;
    const own = [...new Set(main.pairs.flatMap(({ before }) => filesOf(before.runs)))];
    const naming = this.#isStopSignal(signal)
      ? []
      : this.#candidates.filter((file) => repository.read(file).text?.includes(signal));
    const alone = this.compare([...new Set([...own, ...naming])], signal);
    const reloads = alone.pairs.filter(({ before }) => !this.#isStopSignal(signal) && isReload(before));
    const objection = reloads.some(({ before, after }) => recordOf(before) !== recordOf(after))
      ? 'the reload is not what it was'
      : judge(alone);
    if (objection !== undefined) return `on ${signal}, ${objection}`;
    if (reloads.length === 0) return undefined;

    const stop = this.origin.signal;
    const homes = reloads.flatMap(({ before }) => filesOf(before.runs).slice(0, 1));
    const reloadFirst = (): Overlay =>
      new Map(homes.map((file) => [file, withReloadFirst(repository, file, signal, stop)]));
    const later = judge(this.compare(own, undefined, reloadFirst));
    return later && `on ${stop} after ${signal}, ${later}`;
  }
}

export function originOf({ runs, settings }: Shutdown): Origin {
  return { files: filesOf(runs), settings, signal: runs.signal };
}
