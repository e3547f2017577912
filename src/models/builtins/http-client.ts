// `http.request` and `http.get`, whose events come in turn once the call has been answered.
import { newPromise, subscribe } from '../../interpreter/evaluate/promises.js';
import { render } from '../../interpreter/render.js';
import {
  Callable,
  Native,
  openRecord,
  probably,
  settledUnknown,
  Thing,
  Unknown,
  type Behaviour,
} from '../../interpreter/values.js';
import { outsideCall } from '../../shutdown/waits.js';
import { emit, listen } from './emitters.js';

function exchangeEnd(fields: Parameters<typeof openRecord>[0], methods: readonly string[]): Thing {
  const thing = Object.assign(openRecord(fields), { listeners: [], onListener: () => undefined });
  for (const name of methods) thing.slots.set(name, new Native(() => thing));
  return thing;
}

export const httpRequest: Behaviour = ({ machine, args }) => {
  // The shutdown's own call may have a time limit in any of several forms, which is judged as for unseen code.
  if (machine.isShuttingDown) return machine.phase.callUnknown(machine, new Unknown({ isForeign: true }), args);
  const request = exchangeEnd({ then: undefined }, ['write', 'end', 'setTimeout', 'setHeader', 'destroy']);
  const response = exchangeEnd({ statusCode: probably(200), then: undefined }, ['resume', 'setEncoding']);
  for (const options of args)
    if (options instanceof Thing) (options.slots.get('agent') as Thing | undefined)?.onUse?.();
  const callback = args.find((argument) => argument instanceof Callable);
  if (callback) listen(machine, request, 'response', callback, true);
  subscribe(machine, outsideCall(machine, undefined, machine.site, render(args[0])), newPromise(machine), () => {
    emit(machine, request, 'response', [response]);
    machine.eventLoop.enqueue(machine.context, () => {
      emit(machine, response, 'data', [settledUnknown()]);
      for (const event of ['end', 'close']) emit(machine, response, event, []);
      emit(machine, request, 'close', []);
    });
  });
  return request;
};
