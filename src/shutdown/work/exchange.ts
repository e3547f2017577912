/** The request and response of a piece of work that is followed. */

import { newPromise, settle } from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { Callable, Native, openRecord, type PromiseObject, type Thing } from '../../interpreter/values.js';
import { runCallback } from '../exit.js';
import { RESPONSE_IN_FLIGHT, responseOf } from './connections.js';
import type { Piece } from './piece.js';
import { unknownArguments } from './unknown-calls.js';

const ANSWERS = ['end', 'send', 'json', 'jsonp', 'sendStatus', 'sendFile', 'redirect', 'render', 'destroy'];
const SETTINGS = ['status', 'code', 'cookie', 'vary', 'location', 'write', 'flushHeaders', 'setTimeout'];

function fire(machine: Machine, emitter: Thing, events: readonly string[]): void {
  for (const name of events)
    for (const { event, callback, context } of emitter.listeners ?? [])
      if (event === name)
        machine.within(context.notes.phase === 'startup' ? machine.context : context, () =>
          runCallback(machine, callback, [], emitter),
        );
}

export class Exchange {
  readonly request: Thing;
  readonly response: Thing;
  /** Settles when the response has been sent. */
  readonly sent: PromiseObject;
  /** Until the route is reached, middleware answers only on paths that a real request would not take. */
  readonly isRouted: boolean = false;

  /** Made in the piece's own context. */
  constructor(
    private readonly machine: Machine,
    private readonly piece: Piece,
    private readonly socket: Thing,
  ) {
    const response = (this.response = responseOf(piece.intake, socket));
    const request = (this.request = openRecord({ socket, connection: socket }));
    machine.journal.put(socket.slots, RESPONSE_IN_FLIGHT, response);
    const { context } = machine;
    this.sent = newPromise(machine);
    request.listeners = [];
    request.onListener = (_, event, callback) => {
      if (event === 'data' || event === 'end')
        machine.jobs.soon(() => runCallback(machine, callback, unknownArguments(callback), request));
    };
    response.onListener = () => undefined;

    const setHead = response.slots.get('writeHead') as Native;
    response.slots.set('writeHead', new Native((call) => (piece.noteStatus(call.args[0]), setHead.behaviour(call))));
    for (const name of SETTINGS)
      response.slots.set(name, new Native(({ args }) => (piece.noteStatus(args[0]), response)));
    for (const name of ANSWERS)
      response.slots.set(
        name,
        new Native(({ args }) => {
          if (machine.isShuttingDown)
            machine.intakes.endStreams(piece.intake, machine.intakes.stateOf(piece.intake).streams);
          for (const argument of args) piece.noteStatus(argument);
          const callback = args.find((argument) => argument instanceof Callable);
          if (callback)
            machine.journal.set(response, 'listeners', [
              ...(response.listeners ?? []),
              { event: 'finish', callback, once: true, context: machine.context },
            ]);
          if (this.isRouted || machine.isShuttingDown) machine.within(context, () => this.answer());
          return response;
        }),
      );
    // The handler of a TCP server is given one socket for both.
    request.slots.set('end', response.slots.get('end'));
  }

  route(): void {
    this.machine.journal.set(this as Exchange, 'isRouted', true);
  }

  answer(): void {
    const { machine, piece, request, response } = this;
    if (!piece.isInHand) return;
    piece.setInHand(false);
    machine.journal.put(this.socket.slots, RESPONSE_IN_FLIGHT, null);
    for (const name of ['writableEnded', 'headersSent']) machine.journal.put(response.slots, name, true);
    machine.jobs.soon(() => {
      fire(machine, response, ['finish', 'close']);
      fire(machine, request, ['close']);
      settle(machine, this.sent, undefined);
    });
  }
}
