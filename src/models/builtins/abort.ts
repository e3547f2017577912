import type { Context } from '../../interpreter/context.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import { getProperty, setProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing } from '../../interpreter/outcome.js';
import { ABSENT, Accessor, makeError, Native, record, Thing, type Value } from '../../interpreter/values.js';
import { shutdownOf } from '../../shutdown/notes.js';
import { setTimer } from '../../shutdown/timers.js';
import { cutDrains } from '../../shutdown/waits.js';
import type { Site } from '../../source/site.js';
import type { SpentBudget, Listener } from '../../timeline/timeline.js';
import { emit, listen } from './emitters.js';
import { building, builtinClass } from './natives.js';

class AbortSignalObject extends Thing {
  isAborted = false;
  /** Where it was aborted, unless a timer of the shutdown did that: running out is what a budget is for. */
  spentAt: Site | undefined;
  /** The listener that aborted it then. */
  abortedBy: Listener | undefined;
  /** Whether its clock started at start-up. */
  startedEarly = false;
  /** The tick in which code last asked whether it is aborted. */
  checkedIn: number | undefined;

  constructor() {
    super();
    this.listeners = [];
    const aborted = new Native(({ machine }) => {
      machine.journal.set(this as AbortSignalObject, 'checkedIn', machine.run?.tick);
      this.noteSpent(machine, 'ends-at-once');
      return getProperty(machine, this, '@@aborted');
    });
    const onabort = new Native(({ machine, args }) => void (args[0] && listen(machine, this, 'abort', args[0], true)));
    this.slots
      .set('@@aborted', false)
      .set('aborted', new Accessor(aborted, undefined))
      .set('onabort', new Accessor(undefined, onabort));
    this.inherited = (name) => (name === 'throwIfAborted' ? THROW_IF_ABORTED : ABSENT);
  }

  noteSpent(machine: Machine, how: SpentBudget): void {
    if (this.spentAt)
      machine.shutdownRun?.note({
        kind: 'spent-budget',
        how: this.startedEarly && how !== 'never-fires' ? 'started-early' : how,
        origin: this.spentAt,
      });
  }

  /** A listener on a signal that is aborted already is never called. */
  override onListener = (machine: Machine): void => {
    if (this.checkedIn !== machine.run?.tick) this.noteSpent(machine, 'never-fires');
  };
}

const THROW_IF_ABORTED = new Native(({ machine, self }) =>
  getProperty(machine, self, 'aborted') ? throwing(getProperty(machine, self, 'reason')) : undefined,
);

function abort(machine: Machine, signal: AbortSignalObject, reason: Value, source?: AbortSignalObject): undefined {
  if (signal.isAborted) return;
  const { journal, run } = machine;
  const { cause } = machine.recorder;
  const ranOut = cause !== undefined && !cause.timer.isSleep && cause.tick === run?.tick;
  const abortedAt = ranOut ? undefined : (machine.startup.timer ?? machine.site);
  journal.set(signal, 'isAborted', true);
  journal.set(signal, 'spentAt', source ? source.spentAt : abortedAt);
  journal.set(signal, 'abortedBy', source ? source.abortedBy : machine.notes.listener);
  journal.set(signal, 'startedEarly', source ? source.startedEarly : machine.startup.timer !== undefined);
  setProperty(machine, signal, '@@aborted', true);
  setProperty(machine, signal, 'reason', reason ?? makeError('This operation was aborted', 'AbortError', 'ABORT_ERR'));
  // The deadline cancels the work that was given this signal.
  if (run && ranOut && machine.isShuttingDown && signal.born < run.born)
    cutDrains(machine, ({ by }) => by === 'promise' || by === 'woken');
  if (machine.isShuttingDown) machine.intakes.noteAbort();
  emit(machine, signal, 'abort', [record({ type: 'abort', target: signal })]);
}

/** Calls `act` when the signal is aborted, or at once if it is already: what Node's own `signal` options do. */
export function whenAborted(machine: Machine, signal: Value, act: (reason: Value) => void): void {
  if (!(signal instanceof AbortSignalObject)) return;
  const fire = (): undefined => void act(makeError('The operation was aborted', 'AbortError', 'ABORT_ERR'));
  if (getProperty(machine, signal, 'aborted')) fire();
  else listen(machine, signal, 'abort', new Native(fire), true);
}

/** The place on the shutdown path that aborted a signal, unless a deadline did. */
export function cancellationOf(signal: Value): Context | undefined {
  if (!(signal instanceof AbortSignalObject)) return undefined;
  return signal.abortedBy && signal.spentAt && shutdownOf(signal.abortedBy, signal.spentAt);
}

function anyOf(machine: Machine, sources: readonly Value[]): AbortSignalObject {
  const signal = new AbortSignalObject();
  for (const source of sources) {
    if (!(source instanceof AbortSignalObject)) continue;
    const follow = (): undefined => abort(machine, signal, getProperty(machine, source, 'reason'), source);
    if (source.isAborted) follow();
    else listen(machine, source, 'abort', new Native(follow), true);
  }
  if (signal.spentAt && machine.isShuttingDown) machine.journal.set(signal, 'spentAt', machine.site);
  return signal;
}

export function abortSignalClass(): Native {
  return builtinClass('AbortSignal', () => new AbortSignalObject(), {
    abort: ({ machine, args }) => {
      const signal = new AbortSignalObject();
      abort(machine, signal, args[0]);
      return signal;
    },
    any: ({ machine, args }) => anyOf(machine, itemsOf(machine, args[0])),
    timeout: ({ machine, args }) => {
      const signal = new AbortSignalObject();
      const fire = (): void =>
        abort(machine, signal, makeError('The operation was aborted due to timeout', 'TimeoutError'));
      setTimer(machine, { delay: args[0], fire, isSleep: false, isUnref: true });
      return signal;
    },
  });
}

export function abortControllerClass(): Native {
  return builtinClass('AbortController', ({ machine, self, isSuper }) => {
    const signal = new AbortSignalObject();
    return building(machine, self, isSuper, {
      signal,
      abort: new Native(({ args }) => abort(machine, signal, args[0])),
    });
  });
}
