// Waiting for a stream to end.

import { subscribe, newPromise } from '../../interpreter/evaluate/promises.js';
import { type Behaviour, Thing, Unknown, Native } from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { outsideWait } from '../../shutdown/waits.js';
import { listen } from './emitters.js';

/** Calls back when a stream whose events can be seen, such as a response, has closed. */
export const finished: Behaviour = ({ machine, args }) => {
  const [stream] = args;
  if (stream instanceof Thing && stream.listeners) return void listen(machine, stream, 'close', args.at(-1), true);
  const wait = outsideWait(machine, { kind: 'call', by: 'unknown' });
  return void subscribe(machine, wait, newPromise(machine), () => runCallback(machine, args.at(-1), []));
};

/** The rest of the streams' modules is unseen. */
export function withFinished(behaviour: Behaviour): Unknown {
  const module = new Unknown({ isForeign: true });
  module.slots.set('finished', new Native(behaviour));
  return module;
}
