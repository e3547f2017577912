/** The handles that keep a process alive once its shutdown has done all that it does. */
import { closesStore, mayStopIntake } from '../guesses/calls.js';
import { suggests } from '../guesses/suggests.js';
import { memoise } from '../source/memoise.js';
import type { Site } from '../source/site.js';
import { eventsOf, skippedStepOf } from './shutdown.js';
import type { Handle, Runs, Timeline } from './timeline.js';
import { verdictsOf } from './verdicts.js';

export interface Lingering {
  readonly handle: Handle;
  /** A call that may close it out of sight, or under a second name that start-up was not seen to give it. */
  readonly doubt: Site | undefined;
}

function doubtAbout({ kind, site, intake }: Handle, clean: Timeline): Site | undefined {
  const twin = eventsOf(clean, 'stop').find(
    ({ intake: other }) =>
      other !== intake && (other.site.node === site.node || (other.kind === kind && other.isAssumed)),
  );
  const mayClose = (name: string): boolean =>
    intake ? mayStopIntake(name) : closesStore(name) || suggests('endsSomething', name.split('.').at(-1) ?? '');
  const call = twin ?? eventsOf(clean, 'unseen').find(({ name }) => kind !== 'timer' && mayClose(name));
  // A framework closes the adapters and plugins that it was given, which may own the client.
  const framework = clean.listeners.find(({ handler }) => kind === 'client' && (!handler || handler.library));
  return call?.site ?? framework?.registration;
}

/** Whether another finding or gap says already why the process may stay. */
function isExplained(runs: Runs): boolean {
  const { clean, sawStartup } = runs;
  return (
    !sawStartup ||
    !clean.isComplete ||
    skippedStepOf(runs) !== undefined ||
    clean.waits.some(({ end }) => !end) ||
    eventsOf(clean, 'unseen').some(({ isOpaque, mayExit }) => isOpaque || mayExit) ||
    verdictsOf(runs).some(({ stopped, intake }) => stopped !== 'yes' && !intake.isAuxiliary)
  );
}

export const lingeringOf = memoise((runs: Runs): readonly Lingering[] => {
  const { clean, lingering, signal, intakes } = runs;
  // A program with no intake that only Ctrl-C stops is a command-line tool.
  if (lingering.handles.length === 0 || (signal === 'SIGINT' && intakes.length === 0) || isExplained(runs)) return [];
  return lingering.handles.map((handle) => ({ handle, doubt: doubtAbout(handle, clean) }));
});
