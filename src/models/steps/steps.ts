// Takes the `Step`s in a library's data. `libraries/library.ts` says what each one means.
import { at } from '../../interpreter/context.js';
import { awaiting, newPromise, race, settle } from '../../interpreter/evaluate/promises.js';
import { setProperty, toKey } from '../../interpreter/evaluate/properties.js';
import { after, bind, each, isThrow, throwing, type Outcome } from '../../interpreter/outcome.js';
import { Closure, isNullish, likely, makeError, PromiseObject, Thing, type Value } from '../../interpreter/values.js';
import { depend } from '../../shutdown/dependencies.js';
import { exitProcess } from '../../shutdown/exit.js';
import { hasHandler } from '../../shutdown/interruption.js';
import { clearTimer, setTimer } from '../../shutdown/timers.js';
import { outsideCall, outsideWait, type WaitFacts } from '../../shutdown/waits.js';
import { whenAborted } from '../builtins/abort.js';
import { emit } from '../builtins/emitters.js';
import { nextEvent } from '../builtins/events.js';
import { all } from '../builtins/promise.js';
import { sleep } from '../builtins/timers.js';
import { noteApplication } from '../containers/nest-providers.js';
import type { Ref, Step } from '../libraries/library.js';
import { keep, startSteps, type StepFrame } from './calls.js';
import { addHook, callHook, runHooks, waitForUnseen } from './hooks.js';
import { elementsOf, objectBehind, type LibraryObject } from './objects.js';
import { holds, valueOf } from './refs.js';
import { onSignal, reraise } from './signals.js';

type StepNamed<Name extends string> = Extract<Step, Record<Name, unknown>>;

function serve(frame: StepFrame, { intake }: LibraryObject, work: Ref | undefined, route: Ref = 'arg:0'): void {
  const { machine, args } = frame;
  const callback = optionalValueOf(frame, work);
  const application = objectBehind(callback);
  const path = valueOf(frame, route);
  if (application) machine.intakes.attach(intake, application.intake);
  else if (callback)
    machine.intakes.serve(intake, {
      callback,
      before: args.flatMap(elementsOf).filter((argument) => argument instanceof Closure && argument !== callback),
      site: machine.site,
      path: typeof path === 'string' && path.startsWith('/') ? path : undefined,
    });
}

function start(frame: StepFrame, object: LibraryObject, work: Ref | undefined): void {
  const { machine } = frame;
  object.intake.site = machine.site;
  machine.startup.noteIntake(hasHandler(machine));
  machine.intakes.start(object.intake);
  serve(frame, object, work);
}

function waitFor({ machine, isAwaited, needsCallback }: StepFrame, facts: Omit<WaitFacts, 'by'>): Outcome {
  if (!machine.isShuttingDown)
    return facts.kind === 'flush' && machine.jobs.runningPiece
      ? awaiting(machine, outsideCall(machine, undefined))
      : undefined;
  const promise = outsideWait(machine, { ...facts, by: 'library', isAwaited, needsCallback });
  for (const waiter of facts.intake ? machine.intakes.stateOf(facts.intake).waiters : [])
    depend(machine, promise, waiter);
  return awaiting(machine, promise);
}

function close(frame: StepFrame, object: LibraryObject, isInstant: boolean): Outcome {
  const { machine } = frame;
  const { resource, role, closedBy } = object;
  const { listener } = machine.notes;
  machine.handles.release(object.thing);
  if (!listener || closedBy === listener) return undefined;
  machine.journal.set(object, 'closedBy', listener);
  if (role === 'resource') machine.run?.note({ kind: 'close', resource });
  // Whatever the library has in hand may be at any of its steps.
  const { piece } = machine.jobs;
  if (piece?.isInHand && piece.resources.includes(resource)) machine.run?.note({ kind: 'robbed', resource });
  return isInstant ? undefined : waitFor(frame, { kind: 'close', resource });
}

/** The steps that change what an intake takes or holds. */
function actOnIntake(frame: StepFrame, step: Step, object: LibraryObject): void {
  const { intakes } = frame.machine;
  const { intake } = object;
  if ('stop' in step) intakes.stop(intake);
  else if ('cut' in step) intakes.cut(intake, step);
  else if ('endStreams' in step) intakes.endStreams(intake, step.alone ? intakes.stateOf(intake).streams : undefined);
  else if ('expectStreams' in step) intakes.setStreams(intake, step.expected ? [object.site] : []);
  else if ('subscribe' in step) object.subscribe(valueOf(frame, step.to));
  else if ('unsubscribe' in step) object.unsubscribe(valueOf(frame, step.from));
  else if ('attach' in step) {
    const server = objectBehind(valueOf(frame, step.to));
    if (server) intakes.attach(server.intake, intake);
  }
}

/** The steps whose first key names the object that they act on. */
function actOn(frame: StepFrame, step: Step, object: LibraryObject): Outcome<unknown> {
  const { machine } = frame;
  if ('start' in step) return start(frame, object, step.work);
  if ('serve' in step) return serve(frame, object, step.work, step.path);
  if ('enqueue' in step) machine.jobs.runningPiece?.noteQueue(object.intake);
  if ('enqueue' in step) return machine.run?.activityOf(machine.notes.job)?.raised.add(object.thing, '');
  if ('drain' in step)
    return machine.intakes.isDrained(object.intake) || waitFor(frame, { kind: 'drain', intake: object.intake });
  if ('close' in step) return close(frame, object, step.instant ?? false);
  if ('flush' in step) return waitFor(frame, { kind: 'flush' });
  if ('store' in step) return machine.jobs.piece?.noteStored();
  return actOnIntake(frame, step, object);
}

/** Libraries write "no limit" in several ways. */
function isLimit(value: Value): boolean {
  return !isNullish(value) && value !== Infinity && value !== false;
}

function within(frame: StepFrame, step: StepNamed<'within'>): Outcome<unknown> {
  const { machine } = frame;
  const limit = valueOf(frame, step.within);
  machine.journal.set(frame.progress, 'timedOut', false);
  if (!machine.isShuttingDown) return runSteps(frame, step.steps);
  const work = startSteps(frame, step.steps);
  const deadline = newPromise(machine);
  const RAN_OUT = new Thing();
  if (step.signal !== undefined)
    whenAborted(machine, valueOf(frame, step.signal), (reason) => settle(machine, deadline, throwing(reason)));
  const isBound = work.state === 'pending' && isLimit(likely(limit));
  const timer =
    isBound &&
    machine.within(at(machine.context, machine.site, !step.projectOwned), () =>
      setTimer(machine, { delay: limit, fire: () => settle(machine, deadline, RAN_OUT), isSleep: false }),
    );
  return after(awaiting(machine, race(machine, [work, deadline])), (ending) => {
    clearTimer(machine, timer);
    if (ending !== RAN_OUT) return ending;
    machine.journal.set(frame.progress, 'timedOut', true);
    return runSteps(frame, step.atDeadline ?? []);
  });
}

function shared(frame: StepFrame, step: StepNamed<'shared'>): Outcome {
  const { machine } = frame;
  const { kept } = objectBehind(frame.self) as LibraryObject;
  const earlier = kept.get(step.shared);
  if (!(earlier instanceof PromiseObject && earlier.state === 'pending'))
    machine.journal.put(kept, step.shared, startSteps(frame, step.steps));
  return awaiting(machine, kept.get(step.shared));
}

function pause({ machine, library }: StepFrame, delay: Value, signal: Value, isProjects = false): Outcome {
  // A timer helper's delay is the project's own.
  const context = at(machine.context, machine.site, !isProjects && library.category !== 'timeout');
  return awaiting(machine, likely(delay) && machine.within(context, () => sleep(machine, delay, undefined, signal)));
}

function fail({ machine }: StepFrame, { fail: text, isSure }: StepNamed<'fail'>): Outcome {
  if (isSure && machine.run?.scenario.forgivesMistakes) return undefined;
  machine.shutdownRun?.note({ kind: 'throw', text, ...(isSure && { mistake: text }) });
  return throwing(makeError(text));
}

function optionalValueOf(frame: StepFrame, ref: Ref | undefined): Value {
  return ref === undefined ? undefined : valueOf(frame, ref);
}

/** The steps that branch or wait. */
function runStep(frame: StepFrame, step: Step): Outcome<unknown> {
  const { machine } = frame;
  const value = (ref: Ref | undefined): Value => optionalValueOf(frame, ref);
  machine.step();
  if ('if' in step) return runSteps(frame, holds(frame, step.if) ? step.then : (step.else ?? []));
  if ('forEach' in step)
    return each(elementsOf(value(step.forEach)), (item) => runSteps({ ...frame, item }, step.steps));
  if ('within' in step) return within(frame, step);
  if ('await' in step)
    return machine.within(at(machine.context, machine.site, false), () => awaiting(machine, value(step.await)));
  if ('until' in step) return awaiting(machine, nextEvent(machine, value(step.until), value(step.event)));
  if ('sleep' in step) return pause(frame, value(step.sleep), value(step.signal), step.projectOwned);
  if ('together' in step) {
    const started = step.together.map((steps) => startSteps(frame, steps));
    return awaiting(machine, all(machine, started));
  }
  if ('shared' in step) return shared(frame, step);
  if ('detach' in step) return startSteps({ ...frame, isAwaited: false, progress: { ...frame.progress } }, step.detach);
  if ('try' in step)
    return after(runSteps(frame, step.try), (ending) => (isThrow(ending) ? runSteps(frame, step.catch) : ending));
  return runAction(frame, step);
}

/** The steps that call the project, register something or end the call. */
function runAction(frame: StepFrame, step: Step): Outcome<unknown> {
  const { machine } = frame;
  const value = (ref: Ref | undefined): Value => optionalValueOf(frame, ref);
  if ('call' in step)
    return bind(
      callHook(frame, value(step.call), step),
      (given) => step.isResult && machine.journal.set(frame.progress, 'result', { value: given as Value }),
    );
  if ('assign' in step) return setProperty(machine, value(step.assign), toKey(value(step.key)), value(step.value));
  if ('keeps' in step) return keep(frame, step.keeps);
  if ('unseen' in step) return waitForUnseen(machine, step.unseen, { name: '', isOpaque: true });
  if ('addHook' in step) return addHook(frame, step);
  if ('hooks' in step) return runHooks(frame, step);
  if ('wire' in step) return noteApplication(machine, frame.self, value(step.wire));
  if ('onSignal' in step) return onSignal(frame, step);
  if ('onAbort' in step)
    return whenAborted(machine, value(step.onAbort), () =>
      machine.eventLoop.enqueue(machine.context, () => startSteps(frame, step.steps)),
    );
  if ('emit' in step) return emit(machine, value(step.on ?? 'this'), step.emit, step.with?.map(value) ?? []);
  if ('result' in step) return machine.journal.set(frame.progress, 'result', { value: value(step.result) });
  if ('exit' in step) return exitProcess(machine, value(step.exit), 'library', { remark: step.remark });
  if ('reraise' in step) return reraise(frame, step.remark);
  if ('fail' in step) return fail(frame, step);
  return runOnObject(frame, step);
}

function runOnObject(frame: StepFrame, step: Step): Outcome<unknown> {
  const [[name, ref]] = Object.entries(step) as [[string, Ref]];
  const object = objectBehind(optionalValueOf(frame, ref));
  if (object) return actOn(frame, step, object);
  // The library was handed something that cannot be seen, and waits for it all the same.
  frame.machine.shutdownRun?.note({ kind: 'unseen', name, isOpaque: true });
  return name === 'drain' && waitFor(frame, { kind: 'drain' });
}

export function runSteps(frame: StepFrame, steps: readonly Step[]): Outcome<undefined> {
  return bind(
    each(steps, (step) => runStep(frame, step)),
    () => undefined,
  );
}
