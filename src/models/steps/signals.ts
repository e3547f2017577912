// The steps in which a library listens for a signal, or sends one.
import { at } from '../../interpreter/context.js';
import { moduleValue } from '../../interpreter/evaluate/modules.js';
import type { Machine } from '../../interpreter/machine.js';
import { likely, List, Native, Unknown, type Value } from '../../interpreter/values.js';
import { exitProcess } from '../../shutdown/exit.js';
import { commandIn } from '../../source/site.js';
import type { Handler } from '../../timeline/timeline.js';
import { killedBy } from '../builtins/process.js';
import { CATALOGUE } from '../libraries/catalogue.js';
import type { Step } from '../libraries/library.js';
import { newFrame, startSteps, type StepFrame } from './calls.js';
import { sharedObject } from './exports.js';
import { objectBehind } from './objects.js';
import { valueOf } from './refs.js';

type OnSignal = Extract<Step, { onSignal: unknown }>;

function signalsIn(value: Value): string[] {
  const known = likely(value);
  if (known instanceof List) return known.items.flatMap(signalsIn);
  if (typeof known === 'string') return known.split(' ');
  return known instanceof Unknown ? ['SIGTERM'] : [];
}

function handlerFor(frame: StepFrame, { handler }: OnSignal): Handler | undefined {
  const { machine, library, args, self } = frame;
  const { signals, site } = machine;
  if (handler === false || handler === 'incidental' || machine.run) return undefined;
  if (handler === 'unasked')
    return Object.assign(signals.handlerAt(site.node, undefined, library.name), { isUnasked: true });
  if (handler === 'framework')
    return Object.assign(signals.handlerAt(site.node, undefined, library.name), { runsHooks: true });
  const { node } = (handler === 'made' && objectBehind(self)?.site) || site;
  return signals.handlerAt(node, valueOf(frame, 'arg:fn') ?? args[0], library.name);
}

export function onSignal(frame: StepFrame, step: OnSignal): void {
  const { machine } = frame;
  const guard = { isRunning: false };
  const listener = new Native(() => {
    const steps = guard.isRunning ? (step.again ?? []) : step.steps;
    machine.journal.set(guard, 'isRunning', true);
    startSteps({ ...frame, isAwaited: true }, steps);
  });
  const handler = handlerFor(frame, step);
  const except = step.except === undefined ? undefined : likely(valueOf(frame, step.except));
  const skipped = except instanceof List ? except.items.map(likely) : [];
  machine.signals.noteReached(machine.site.node);
  if (step.handler === 'incidental') machine.signals.noteIncidental(listener);
  for (const signal of new Set(signalsIn(valueOf(frame, step.onSignal))))
    if (!skipped.includes(signal)) machine.signals.add(signal, listener, step.once ?? false, handler);
}

/** The signal ends the process only if no listener is left for it, and never ends process 1. */
export function reraise({ machine }: StepFrame, remark: string | undefined): void {
  const { run, signals, notes, program } = machine;
  if (!run) return;
  const { signal } = run.scenario;
  const own = signals.listeners.find(({ site }) => site === notes.listener?.registration);
  if (own) signals.remove(undefined, own.callback);
  // Once another listener has exited, there is no process left to hear it.
  if (signals.firstHeard([signal]) && run.exited.size === 0) signals.deliver(run, true);
  else if (!program.isProcessOne) exitProcess(machine, killedBy(signal), 'library', { isKilled: true, remark });
}

/** Does what a package's own command does around the entry file, as `next start` does. */
export function runUnder(machine: Machine, runner: string): void {
  const library = CATALOGUE.find(({ name }) => name === runner);
  const { source } = machine.modules.get(machine.program.entry) ?? {};
  if (!library?.command || !source) return;
  const exported = moduleValue(machine, `./${source.fileName.split('/').at(-1)}`, source, true);
  const frame = newFrame(machine, library, sharedObject(machine, library), [exported]);
  const { name, steps } = library.command;
  machine.within(at(machine.context, { node: commandIn(source, name), caller: undefined }), () =>
    startSteps(frame, steps),
  );
}
