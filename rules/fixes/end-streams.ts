/** Writes the code that ends a server's long-lived clients, where there is none. */
import { ts, type TS } from '../../src/source/compiler.js';
import { heldOpenOf } from '../../src/timeline/streams.js';
import type { Remedy } from '../rule.js';
import { isCallOf, receiverOf } from './editing/calls.js';
import { insertAfter } from './editing/edits.js';
import { isAlwaysSet, targetOf } from './editing/intakes.js';
import { declarationOf, meansTheSameAt } from './editing/names.js';
import { type Part, offer, tentative } from './editing/proposal.js';
import { neighbourOf, statementOf } from './editing/statements.js';
import { placesBefore, writeAt } from './steps/places.js';
import { abort, whenStopping } from './steps/stopping.js';
import { Tracker } from './steps/tracker.js';

interface Ending {
  /** What the shutdown says. */
  readonly statement: string;
  /** What the code that accepts the clients needs. */
  readonly parts: readonly Part[];
}

function ofEventStream(header: TS.Node, at: TS.Node, tracker: Tracker): Ending | undefined {
  const statement = statementOf(header);
  // The headers may be declared just ahead of the call that sends them.
  const next = ts.isVariableStatement(statement) ? neighbourOf(statement, 1) : undefined;
  const call = next && ts.isExpressionStatement(next) ? next.expression : ts.findAncestor(header, ts.isCallExpression);
  const response = call && isCallOf(call, /\.(writeHead|setHeader)$|^res\w*\.(set|header)$/) && receiverOf(call);
  if (!response || !/^[\w.]+$/.test(response.getText())) return undefined;
  const edits = insertAfter(statementOf(call), [`${tracker.use('trackStream', call)}(${response.getText()});`]);
  return { statement: `${tracker.use('endStreams', at)}();`, parts: [{ near: call, edits }] };
}

function ofSocketServer(made: TS.Node, at: TS.Node, tracker: Tracker): Ending | undefined {
  const holder = targetOf(made);
  if (!holder) return undefined;
  const server = holder.getText() + (isAlwaysSet(holder) ? '.' : '?.');
  const client = holder.getText() === 'client' ? 'each' : 'client';
  // `disconnectSockets()` would tell the clients not to reconnect, and with an adapter reach those of other processes too.
  const end = made.getSourceFile().text.includes('socket.io')
    ? `${server}engine.close()`
    : `${server}clients.forEach((${client}) => ${client}.close(1001))`;
  const isShadowed = ts.isIdentifier(holder) && declarationOf(holder.text, holder) !== declarationOf(holder.text, at);
  if (meansTheSameAt(holder, at) && !isShadowed) return { statement: `${end};`, parts: [] };
  const edits = insertAfter(statementOf(made), [whenStopping(end, made, tracker)]);
  return { statement: abort(at, tracker), parts: [{ near: made, edits }] };
}

export const endStreams: Remedy = {
  messages: { endClients: 'End the clients of {{stream}} ahead of {{wait}}. They will have to reconnect.' },

  *propose({ wait, data }, shutdown, files) {
    const held = heldOpenOf(shutdown.runs).find((one) => one.wait === wait);
    if (!held) return;
    const { node } = held.stream;
    for (const [index, place] of placesBefore(held.wait.begin, shutdown).entries()) {
      const tracker = new Tracker(place.anchor.getSourceFile(), files);
      const ending = (ts.isNewExpression(node) ? ofSocketServer : ofEventStream)(node, place.anchor, tracker);
      const proposal =
        ending && offer([...tracker.parts(), writeAt(place, [ending.statement]), ...ending.parts], 'endClients', data);
      yield index === 0 && held.wait.streams.length === 1 ? proposal : tentative(proposal);
    }
  },
};
