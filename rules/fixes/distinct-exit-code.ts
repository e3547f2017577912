import { ts } from '../../src/source/compiler.js';
import { contains } from '../../src/source/syntax.js';
import type { Deadline } from '../../src/timeline/bounds.js';
import { eventsOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Event } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { isExit, standsAlone } from './editing/calls.js';
import { insertAfter, insertion, replacement, together } from './editing/edits.js';
import { globalAt, isDeno } from './editing/names.js';
import { hasEventAt } from './editing/paths.js';
import { offer, type Change } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { statementOf } from './editing/statements.js';

/** Changes the status of an exit that only the deadline reaches. */
function atOwnExit({ site: { node } }: Event, { firing }: Deadline, { handler, runs }: Shutdown): Change | undefined {
  const exits = eventsOf(runs.clean, 'exit');
  if (!isExit(node) || exits.some(({ site }) => site.node === node)) return undefined;
  const [status] = node.arguments;
  if (status && status.getText() !== '0') return undefined;
  // A clean run that did not exit by itself could reach the timer too, and would then look like a failure.
  const mayBeFix =
    exits.some(({ by }) => by === 'project') &&
    contains(firing.timer.armed.site.node, node) &&
    !isShared(node, handler);
  return { near: node, edits: [status ? replacement(status, '1') : insertion(node.end - 1, '1')], mayBeFix };
}

/** Sets `process.exitCode` beside the deadline's own message, and lets a shared `exit(0)` use it. */
function besideMessage(exit: Event | undefined, { branch }: Deadline, { runs }: Shutdown): Change | undefined {
  const log = branch.find(({ kind, site }) => kind === 'log' && !hasEventAt(runs.clean, site.node))?.site.node;
  if (!log || !standsAlone(log) || isDeno(log)) return undefined;
  const edits = insertAfter(statementOf(log), [`${globalAt('process', log)}.exitCode = 1;`]);
  if (!exit) return { near: log, edits };
  const { node } = exit.site;
  if (!isExit(node) || node.getSourceFile() !== log.getSourceFile()) return undefined;
  const [status] = node.arguments;
  if (status && !(ts.isNumericLiteral(status) && status.text === '0')) return undefined;
  return { near: log, edits: together(edits, status ? [replacement(status, '')] : []) };
}

export const distinctExitCode: Remedy = {
  fixable: true,
  messages: { exitOne: 'End with status 1 when the time runs out.' },

  propose({ deadline, event, data }, shutdown) {
    if (!deadline || data.status !== '0') return undefined;
    const change = (event && atOwnExit(event, deadline, shutdown)) ?? besideMessage(event, deadline, shutdown);
    return offer(change, 'exitOne');
  },
};
