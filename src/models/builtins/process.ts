import { constants } from 'node:os';
import { suggests } from '../../guesses/suggests.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import type { Machine } from '../../interpreter/machine.js';
import {
  ABSENT,
  Callable,
  likely,
  List,
  Native,
  probably,
  settledUnknown,
  Thing,
  Unknown,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../interpreter/values.js';
import { exitProcess } from '../../shutdown/exit.js';
import { noteLog } from '../../shutdown/logs.js';
import { ts } from '../../source/compiler.js';
import { EMITTER_METHODS } from './emitters.js';
import { furnish, inert, namespace } from './natives.js';
import { hrtime, nextTick, queueTick, uptime } from './timers.js';

/** Any number will do: it only tells `process.kill(process.pid)` from a kill of another process. */
const PID = 4242;

function asEmitter(method: string, { machine, args }: Invocation): Value {
  callValue(machine, EMITTER_METHODS.get(method) as Value, machine.signals.process, args);
  return machine.signals.process;
}

function signalNamed(machine: Machine, name: Value): string | undefined {
  const known = likely(name);
  if (typeof known === 'string') return known.startsWith('SIG') ? known : undefined;
  // A name that cannot be worked out, in a variable called `signal`, is taken for the usual one.
  const { node } = machine.site;
  return ts.isCallExpression(node) && suggests('signalName', node.arguments[0]?.getText() ?? '')
    ? machine.program.settings.signals[0]
    : undefined;
}

function listening(once: boolean, isFirst = false): Behaviour {
  return ({ machine, args: [name, callback] }) => {
    const { node } = machine.site;
    const signal = signalNamed(machine, name);
    machine.signals.noteReached(node);
    if (!signal) {
      machine.journal.set(machine.signals.process, 'listeners', [
        ...(machine.signals.process.listeners ?? []),
        { event: String(likely(name)), callback, once, context: machine.context },
      ]);
      return machine.signals.process;
    }
    if (callback instanceof Unknown)
      machine.gap(node, 'The listener is passed in by a caller that cannot be seen.', 'registrars');
    // What the shutdown itself installs, for a second signal, is no handler of its own.
    const handler = machine.run ? undefined : machine.signals.handlerAt(node, callback);
    machine.signals.add(signal, callback, once, handler, isFirst);
    return machine.signals.process;
  };
}

const stopListening: Behaviour = (invocation) => {
  const { machine, args } = invocation;
  machine.signals.remove(args[0], args[1]);
  return asEmitter(args[1] === undefined ? 'removeAllListeners' : 'off', invocation);
};

function listenersOf({ machine, args }: Invocation): Value[] {
  return machine.signals.listeners.filter(({ signal }) => signal === args[0]).map(({ callback }) => callback);
}

export function killedBy(signal: Value): Value {
  const number = constants.signals[signal as keyof typeof constants.signals] as number | undefined;
  return number === undefined ? settledUnknown() : 128 + number;
}

const kill: Behaviour = ({ machine, args: [pid, name = 'SIGTERM'] }) => {
  if (pid !== PID) return true;
  machine.jobs.noteAttemptToStop(!machine.run);
  const signal = likely(name);
  const { listener } = machine.notes;
  // The listener that is running would hear its own signal, and any would hear a job's. Others are judged by themselves.
  const isHeard = machine.signals.listeners.some(
    (other) => other.signal === signal && (!listener || other.site === listener.registration),
  );
  if (isHeard || !machine.run || machine.program.isProcessOne) return true;
  return exitProcess(machine, killedBy(signal), 'project', { isKilled: true });
};

/** Start-up that exits has met a wrong guess of ours, and goes on. */
export const exit: Behaviour = ({ machine, args }) =>
  machine.notes.phase === 'startup' && !machine.startup.timer ? undefined : exitProcess(machine, args[0], 'project');

export function environment(machine: Machine): Thing {
  return machine.singleton('process.env', () => {
    const inherited = (name: string): Value | typeof ABSENT => {
      // A service that is deployed has been told where its databases and brokers are.
      if (suggests('address', name))
        return machine.singleton(`env:${name}`, () => Object.assign(settledUnknown(), { assumed: true }));
      const value = machine.program.env.get(name) ?? (name === 'NODE_ENV' ? 'production' : undefined);
      if (value === undefined && machine.program.env.has(name))
        return machine.singleton(`env:${name}`, () => new Unknown({ isSettled: true, isText: true, isHidden: true }));
      return name.startsWith('@@') || name === 'then'
        ? ABSENT
        : machine.singleton(
            `env:${name}`,
            () => new Unknown({ likely: { value }, isSettled: true, isText: true, isGiven: value !== undefined }),
          );
    };
    return Object.assign(new Thing(), { inherited });
  });
}

function output(fd: number): Thing {
  return namespace(
    {
      write: ({ machine, args }) => {
        noteLog(machine, args);
        const callback = args.find((argument) => argument instanceof Callable);
        return callback ? nextTick({ machine, self: undefined, args: [callback] }) : true;
      },
    },
    { fd },
  );
}

export function processObject(machine: Machine): Thing {
  machine.signals.process.inherited = (name) =>
    name in process
      ? ABSENT
      : machine.singleton(`process.${name}`, () => new Unknown({ isForeign: true, neverBlocks: true }));
  return furnish(
    machine.signals.process,
    {
      on: listening(false),
      addListener: listening(false),
      prependListener: listening(false, true),
      once: listening(true),
      prependOnceListener: listening(true, true),
      off: stopListening,
      removeListener: stopListening,
      removeAllListeners: stopListening,
      listeners: (invocation) => new List(listenersOf(invocation)),
      listenerCount: (invocation) => listenersOf(invocation).length,
      emit: (invocation) => asEmitter('emit', invocation),
      exit,
      reallyExit: exit,
      abort: () => exitProcess(machine, killedBy('SIGABRT'), 'project'),
      kill,
      nextTick: queueTick,
      uptime: () => uptime(machine) / 1000,
      emitWarning: ({ args }) => noteLog(machine, args),
    },
    {
      pid: PID,
      exitCode: undefined,
      platform: probably('linux'),
      env: environment(machine),
      stdout: output(1),
      stderr: output(2),
      hrtime: hrtime(),
      argv: inert(),
    },
  );
}

export function denoMembers(machine: Machine): ReadonlyMap<string, Value> {
  const get: Behaviour = ({ args }) => environment(machine).inherited?.(String(args[0]), environment(machine)) as Value;
  return new Map<string, Value>([
    ['addSignalListener', new Native(listening(false))],
    ['removeSignalListener', new Native(stopListening)],
    ['exit', new Native(exit)],
    ['env', namespace({ get })],
  ]);
}
