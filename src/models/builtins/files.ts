/** The `fs` module. Local file calls are no waits, and their callbacks are called. */
import { newPromise, settle } from '../../interpreter/evaluate/promises.js';
import { Callable, Native, settledUnknown, Thing, type Invocation, type Value } from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { noteLog } from '../../shutdown/logs.js';
import { later } from '../../shutdown/waits.js';
import { inert } from './natives.js';
import { nextTick } from './timers.js';

const WRITES = /^(write|append|output)(File|Json|JSON)(Sync)?$/;
/** Less than any close takes. */
const WRITE_MS = 0.5;

function call({ machine, args }: Invocation): Value {
  if (args[0] === 1 || args[0] === 2) return noteLog(machine, args.slice(1));
  const callback = args.at(-1);
  if (callback instanceof Callable) nextTick({ machine, self: undefined, args: [callback, null, settledUnknown()] });
  return inert();
}

/** The shutdown's write is recorded when it is done, which takes a turn of the event loop unless it is synchronous. */
function write(invocation: Invocation, isSync: boolean): Value {
  const { machine, args } = invocation;
  const run = machine.shutdownRun;
  const isOutput = args[0] === 1 || args[0] === 2;
  if (!isOutput && (isSync || !run)) machine.jobs.piece?.noteStored();
  if (!run || typeof args[0] === 'number' || machine.notes.atExit) return call(invocation);
  if (isSync) return void run.note({ kind: 'write' });
  const promise = newPromise(machine);
  const callback = args.at(-1);
  later(machine, machine.eventLoop.now + WRITE_MS, promise, () => {
    run.note({ kind: 'write' });
    machine.jobs.piece?.noteStored();
    settle(machine, promise, undefined);
    if (callback instanceof Callable) runCallback(machine, callback, [null]);
  });
  return promise;
}

function writer(name: string): Native | undefined {
  return WRITES.test(name) ? new Native((invocation) => write(invocation, name.endsWith('Sync'))) : undefined;
}

export function filePromises(): Thing {
  const thing = new Thing();
  thing.inherited = (name) => {
    if (name === 'then') return undefined;
    return name === 'default' ? thing : (writer(name) ?? inert());
  };
  return thing;
}

export function fileSystem(): Thing {
  const thing = new Thing();
  const other = new Native(call);
  thing.inherited = (name) => {
    if (name === 'default') return thing;
    if (name === 'promises') return filePromises();
    return /^(constants|watch\w*)$/.test(name) ? inert() : (writer(name) ?? other);
  };
  return thing;
}
