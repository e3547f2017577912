/** Stand-ins for the sockets, clients and responses that a server hands to the project's code. */
import { sparesBusySockets } from '../../guesses/calls.js';
import { suggests } from '../../guesses/suggests.js';
import { GUESSES } from '../../guesses/table.js';
import type { Machine } from '../../interpreter/machine.js';
import { render } from '../../interpreter/render.js';
import { Native, openRecord, settledUnknown, type Behaviour, Thing, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { labelOf, type Site } from '../../source/site.js';
import { declaredName, descendants, dottedName, enclosingFunction, isFunction, lastName } from '../../source/syntax.js';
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

/** Node's own name for the response that a socket is sending. */
export const RESPONSE_IN_FLIGHT = '_httpMessage';

/** Where a condition seems to pick idle sockets, only a request that is followed shows whether it does. */
function destroySocket(machine: Machine, intake: Intake, socket: Thing): void {
  const { node } = machine.site;
  const isBusy = Boolean(machine.jobs.piece?.isInHand && socket.slots.get(RESPONSE_IN_FLIGHT) instanceof Thing);
  if (!sparesBusySockets(node) || (isBusy && machine.recorder.cause)) return machine.intakes.cut(intake);
  if (!machine.isShuttingDown) return;
  if (isBusy) machine.gap(node, `\`${labelOf(node)}\` ${GUESSES.idleTest.gap}.`);
}

/** A TCP socket of a server. */
export function socketOf(intake: Intake): Thing {
  const socket: Thing = connection({
    destroy: (machine) => destroySocket(machine, intake, socket),
    end: (machine) => machine.intakes.endStreams(intake),
  });
  return socket;
}

function endedBy(end: (machine: Machine) => void): Thing {
  return connection({ close: end, terminate: end, disconnect: end, destroy: end, end });
}

/** A client of one WebSocket server or namespace. */
export function clientOf(intake: Intake): Thing {
  return endedBy(({ intakes }) => intakes.endStreams(intake, intakes.stateOf(intake).streams));
}

/** The socket of an upgrade request. It becomes a long-lived client if the code accepts the upgrade by hand. */
export function upgradedSocketOf(intake: Intake): Thing {
  const socket = endedBy(({ intakes }) => intakes.endStreams(intake));
  const write: Behaviour = ({ machine, args }) =>
    render(args[0]).includes('101 ') && void machine.intakes.addStream(intake, machine.site);
  socket.slots.set('write', new Native(write));
  return socket;
}

/** Whether the function that begins a stream relays another, or waits for its work and then ends the response itself. */
function endsWithItsWork(header: TS.Node): boolean {
  const owner = enclosingFunction(header);
  if (!owner) return false;
  const rest = descendants(owner).filter((node) => node.pos >= header.end && enclosingFunction(node) === owner);
  const wait = rest.find(ts.isAwaitExpression);
  const isLastStep = (node: TS.Node): boolean =>
    ts.isCallExpression(node) &&
    lastName(node.expression) === 'end' &&
    node.pos >= (wait?.end ?? Infinity) &&
    !ts.findAncestor(node, (outer) => (outer === owner ? 'quit' : ts.isIfStatement(outer) || ts.isCatchClause(outer)));
  return owner.getText().includes('for await') || (rest.some(isLastStep) && !rest.some(ts.isWhileStatement));
}

/** Whether a signal is a request's own: it is named so, or is a parameter for which each call in its file gives one. */
function isOfRequest(signal: TS.Expression): boolean {
  const isNamedSo = (node: TS.Expression | undefined): boolean =>
    node !== undefined && ts.isPropertyAccessExpression(node) && suggests('request', dottedName(node));
  const indexIn = (node: TS.Node): number =>
    isFunction(node) ? node.parameters.findIndex(({ name }) => name.getText() === signal.getText()) : -1;
  const taker = ts.findAncestor(signal, (outer) => indexIn(outer) >= 0);
  if (!taker) return isNamedSo(signal);
  const calls = descendants(signal.getSourceFile())
    .filter(ts.isCallExpression)
    .filter(({ expression }) => lastName(expression) === declaredName(taker));
  return calls.length > 0 && calls.every((call) => isNamedSo(call.arguments[indexIn(taker)]));
}

/** Whether a stream that was found by its syntax alone listens to a signal other than its request's own. */
export function endsOnGivenSignal({ node, caller }: Site): boolean {
  const owner = caller ? undefined : enclosingFunction(node);
  const listensForAbort = (call: TS.Node): boolean => {
    if (!ts.isCallExpression(call) || lastName(call.expression) !== 'addEventListener') return false;
    const [event] = call.arguments;
    const isAbort = event !== undefined && ts.isStringLiteralLike(event) && event.text === 'abort';
    return isAbort && ts.isPropertyAccessExpression(call.expression) && !isOfRequest(call.expression.expression);
  };
  return owner !== undefined && descendants(owner).some(listensForAbort);
}

/** The response to a request. It becomes a long-lived client if it is declared an event stream and left open. */
export function responseOf(intake: Intake, socket = socketOf(intake)): Thing {
  let stream: Site | undefined;
  function setHeaders(machine: Machine, args: readonly Value[]): void {
    if (!args.some((argument) => render(argument).includes('text/event-stream'))) return;
    if (endsWithItsWork(machine.site.node)) return;
    stream = machine.site;
    machine.intakes.addStream(intake, machine.site);
  }
  function end({ intakes, isShuttingDown }: Machine): void {
    const { streams } = intakes.stateOf(intake);
    // A response whose own header was not seen may belong to any route.
    if (isShuttingDown)
      intakes.endStreams(
        intake,
        streams.filter(({ node }) => node === (stream?.node ?? node)),
      );
    else
      intakes.setStreams(
        intake,
        streams.filter((site) => site !== stream),
      );
  }
  const setters = ['writeHead', 'setHeader', 'set', 'header', 'type'].map((name) => [name, setHeaders] as const);
  const response = connection({ ...Object.fromEntries(setters), end, destroy: end });
  response.slots.set('raw', response).set('socket', socket);
  return response;
}
