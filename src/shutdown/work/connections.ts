/** Stand-ins for the sockets, clients and responses that a server hands to the project's code. */
import { sparesBusySockets } from '../../guesses/calls.js';
import type { Machine } from '../../interpreter/machine.js';
import { render } from '../../interpreter/render.js';
import {
  Native,
  openRecord,
  settledUnknown,
  type Behaviour,
  type Thing,
  type Value,
} from '../../interpreter/values.js';
import { enclosingFunction } from '../../source/syntax.js';
import type { Intake } from '../../timeline/timeline.js';

function connection(actions: Readonly<Record<string, (machine: Machine, args: readonly Value[]) => void>>): Thing {
  const thing = openRecord({ destroyed: false, writableEnded: false, readyState: 1, OPEN: 1 });
  thing.listeners = [];
  for (const [name, act] of Object.entries(actions))
    thing.slots.set(
      name,
      new Native(({ machine, args }) => (act(machine, args), name === 'destroy' ? settledUnknown() : thing)),
    );
  return thing;
}

/** A TCP socket of a server. */
export function socketOf(intake: Intake): Thing {
  return connection({
    destroy: (machine) => void (sparesBusySockets(machine.site.node) || machine.intakes.cut(intake)),
    end: (machine) => machine.intakes.endStreams(intake),
  });
}

/** A WebSocket client, or any other that stays connected. */
export function clientOf(intake: Intake): Thing {
  const end = (machine: Machine): void => machine.intakes.endStreams(intake);
  return connection({ close: end, terminate: end, disconnect: end, destroy: end, end });
}

/** The socket of an upgrade request. It becomes a long-lived client if the code accepts the upgrade by hand. */
export function upgradedSocketOf(intake: Intake): Thing {
  const socket = clientOf(intake);
  const write: Behaviour = ({ machine, args }) =>
    render(args[0]).includes('101 ') && void machine.intakes.addStream(intake, machine.site);
  socket.slots.set('write', new Native(write));
  return socket;
}

/** The response to a request. It becomes a long-lived client if it is declared an event stream and left open. */
export function responseOf(intake: Intake): Thing {
  let stream: unknown;
  function setHeaders(machine: Machine, args: readonly Value[]): void {
    if (!args.some((argument) => render(argument).includes('text/event-stream'))) return;
    if (enclosingFunction(machine.site.node)?.getText().includes('for await')) return;
    stream = machine.site;
    machine.intakes.addStream(intake, machine.site);
  }
  function end(machine: Machine): void {
    const state = machine.intakes.stateOf(intake);
    if (machine.isShuttingDown) machine.intakes.endStreams(intake);
    else
      machine.intakes.setStreams(
        intake,
        state.streams.filter((site) => site !== stream),
      );
  }
  const setters = ['writeHead', 'setHeader', 'set', 'header', 'type'].map((name) => [name, setHeaders] as const);
  const response = connection({ ...Object.fromEntries(setters), end, destroy: end });
  response.slots.set('raw', response).set('socket', socketOf(intake));
  return response;
}
