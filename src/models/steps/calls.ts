// A call of a catalogued library: picks the `Call` that fits, runs its steps and gives its result.
import { at } from '../../interpreter/context.js';
import { newPromise, startAsync, subscribe } from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, bind, throwing } from '../../interpreter/outcome.js';
import { Callable, Thing, Unknown, type Invocation, type PromiseObject, type Value } from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { asStep } from '../../shutdown/interruption.js';
import { callUnknown } from '../../shutdown/unknown-calls.js';
import { noteKill } from '../../shutdown/waits.js';
import { setOf } from '../../source/sets.js';
import type { Call, Library, Step } from '../libraries/library.js';
import { layersOf, LibraryObject, objectBehind } from './objects.js';
import { holds, valueOf } from './refs.js';
import { runSteps } from './steps.js';

/** The libraries whose promises in start-up stand for a connection being made. */
const CONNECTS = setOf('resource consumer');

/** What the steps of one call can refer to. */
export interface StepFrame {
  readonly machine: Machine;
  readonly library: Library;
  readonly self: Value;
  readonly args: readonly Value[];
  /** Something is sure to wait for the steps: a callback, or the library's own listener. */
  readonly isAwaited: boolean;
  readonly needsCallback: boolean;
  /** The element that a `forEach` step has got to. */
  readonly item?: Value;
  /** What the steps have come to so far. It is shared by the frames of one call. */
  readonly progress: { timedOut: boolean; result: { readonly value: Value } | undefined };
}

export function newFrame(
  machine: Machine,
  library: Library,
  self: Value,
  args: readonly Value[],
  isAwaited = false,
  needsCallback = false,
): StepFrame {
  return { machine, library, self, args, isAwaited, needsCallback, progress: { timedOut: false, result: undefined } };
}

export function startSteps(
  frame: StepFrame,
  steps: readonly Step[],
  result: () => Value = () => undefined,
): PromiseObject {
  const { machine } = frame;
  return machine.within(at(machine.context, machine.context.site, true), () =>
    startAsync(machine, () => bind(runSteps(frame, steps), result)),
  );
}

function callBack(frame: StepFrame, call: Call, done: PromiseObject, callback: Value): void {
  const { machine } = frame;
  subscribe(machine, done, newPromise(machine), (ending) => {
    const results = (call.callsBackWith ?? []).map((ref) => valueOf(frame, ref));
    runCallback(machine, callback, ending instanceof Abrupt ? [ending.value] : [undefined, ...results], frame.self);
  });
}

export function keep(frame: StepFrame, values: Call['keeps'] = {}): void {
  const { kept } = objectBehind(frame.self) as LibraryObject;
  for (const [name, ref] of Object.entries(values)) frame.machine.journal.put(kept, name, valueOf(frame, ref));
}

/** Notes what a call leaves behind it, before its steps run. */
function record(frame: StepFrame, { keeps, holds: held, forksWorker }: Call): void {
  keep(frame, keeps);
  if (forksWorker) frame.machine.intakes.noteWorker();
  if (held !== undefined) objectBehind(valueOf(frame, held))?.holdProcess();
}

export function callLibrary(
  library: Library,
  calls: readonly Call[],
  receiver: Thing,
  { machine, self, args, isSuper }: Invocation,
): Value | Abrupt {
  const asked = newFrame(machine, library, receiver, args);
  const call = calls.find(({ when }) => !when || holds(asked, when));
  if (!call) return callUnknown(machine, new Unknown({ isForeign: true, onUse: receiver.onUse }), args);

  const { makes, form = 'sync', steps = [], returns } = call;
  noteKill(machine);
  if (library.registrars) machine.signals.noteReached(machine.site.node);
  const host = isSuper && self instanceof Thing ? self : undefined;
  const subject = makes ? new LibraryObject(machine, layersOf(library, makes), args, receiver, host).thing : receiver;
  const callback =
    form === 'sync' || form === 'promise' ? undefined : args.findLast((argument) => argument instanceof Callable);
  const frame = newFrame(machine, library, subject, args, callback !== undefined, form === 'callback');
  record(frame, call);

  const result = (): Value => {
    if (frame.progress.result) return frame.progress.result.value;
    return returns === undefined ? makes && subject : valueOf(frame, returns);
  };
  const givesPromise = form === 'promise' || form === 'both' || (form === 'either' && !callback);
  const done = startSteps(frame, steps, givesPromise ? result : undefined);
  if (callback) callBack(frame, call, done, callback);
  if (givesPromise) return CONNECTS.has(library.category) ? asStep(machine, done) : done;
  machine.journal.set(done, 'isHandled', true);
  return form === 'sync' && done.state === 'rejected' ? throwing(done.value) : result();
}
