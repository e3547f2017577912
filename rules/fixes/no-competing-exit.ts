import { ts, type TS } from '../../src/source/compiler.js';
import { exitOf } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { isCallOf, isExit, isListening, receiverOf, standsAlone } from './editing/calls.js';
import { remove, type Edits } from './editing/edits.js';
import { isInExportingFile } from './editing/names.js';
import { offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { isConciseBody, neighbourOf, siblingsOf, statementOf } from './editing/statements.js';
import { TIMED_OUT } from './editing/timeout-log.js';
import { listenToo } from './steps/listening.js';

/** Takes out an exit that is the last thing its function does: anything after it would now run. */
function withoutExit(exit: TS.Node): Edits {
  const link = exit.parent.parent;
  if (isConciseBody(exit) && isCallOf(link, /\.(then|finally)$/) && link.arguments.length === 1) {
    const chain = receiverOf(link);
    return chain && [{ start: chain.end, end: link.end, text: '' }];
  }
  const statement = statementOf(exit);
  const isLast = !neighbourOf(statement, 1) && ts.isFunctionLike(statement.parent.parent);
  return standsAlone(exit) && isLast && siblingsOf(statement).length > 1 ? remove(statement) : undefined;
}

export const noCompetingExit: Remedy = {
  messages: { removeExit: 'Remove {{exit}}, and leave the exit to the listener that drains.' },

  propose({ site: { node }, wait, data }, { handler, runs: { clean } }) {
    const other = clean.waits.find(({ key }) => key === wait?.key)?.begin.listener;
    if (!other || !isExit(node)) return undefined;
    // Without its exit, the watchdog of an earlier edit would bound nothing.
    if (neighbourOf(statementOf(node), -1)?.getText().includes(TIMED_OUT)) return undefined;
    if (ts.findAncestor(node, isListening)?.arguments[0]?.getText().includes('exit')) return undefined;
    // A module that exports things may be loaded by programs in which no other listener exits.
    const source = node.getSourceFile();
    const isLent = other.registration.node.getSourceFile() !== source && isInExportingFile(node);
    // The signals that only this listener hears would no longer end the process.
    const unheard = [...handler.signals].filter((signal) => !other.handler?.signals.has(signal));
    const listening = unheard.map((signal) => listenToo(other.registration.node, signal));
    const removal = { near: node, edits: withoutExit(node) };
    const proposal =
      offer([removal, ...listening], 'removeExit', data) ?? tentative(offer(removal, 'removeExit', data));
    return isLent || !exitOf(clean, other) || isShared(node, handler) ? tentative(proposal) : proposal;
  },
};
