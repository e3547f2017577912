/** Keeps what stops an intake from cutting off its jobs too. */
import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import { nodesOf } from '../../src/source/site.js';
import { lastName, descendants } from '../../src/source/syntax.js';
import type { Remedy } from '../rule.js';
import { type Edits, replacement } from './editing/edits.js';
import { tentative, offer } from './editing/proposal.js';

function isSignalOption(node: TS.Node): node is TS.ObjectLiteralElementLike {
  if (!ts.isShorthandPropertyAssignment(node) && !ts.isPropertyAssignment(node)) return false;
  const call = node.parent.parent;
  return (
    node.name.getText() === 'signal' &&
    !(ts.isCallExpression(call) && suggests('sleepHelper', lastName(call.expression)))
  );
}

function without(option: TS.ObjectLiteralElementLike): Edits {
  const { properties } = option.parent as TS.ObjectLiteralExpression;
  const index = properties.indexOf(option);
  const [previous, next] = [properties[index - 1], properties[index + 1]];
  if (next) return [{ start: option.getStart(), end: next.getStart(), text: '' }];
  return [previous ? { start: previous.end, end: option.end, text: '' } : replacement(option.parent, '{}')];
}

/** The same call in its patient form. */
function withoutForce(call: TS.Node): Edits {
  if (!ts.isCallExpression(call) || !ts.isPropertyAccessExpression(call.expression)) return undefined;
  if (lastName(call.expression) === 'closeAllConnections')
    return [replacement(call.expression.name, 'closeIdleConnections')];
  const [force, other] = call.arguments;
  return force?.kind === ts.SyntaxKind.TrueKeyword && !other ? [replacement(force, '')] : undefined;
}

export const spareWork: Remedy = {
  messages: {
    spare: 'No longer give the signal to {{call}}, so that a job that has begun is left to finish.',
    unforce: 'Let {{cut}} leave the work in flight to finish.',
  },

  *propose({ messageId, site, event, data }) {
    if (messageId === 'cuts')
      yield tentative(offer({ near: site.node, edits: withoutForce(site.node) }, 'unforce', data));
    if (messageId !== 'cancels' || event?.kind !== 'cancel') return;
    const calls = [...nodesOf(event.unfinished.at)];
    // Which of them leads to the call is for a rehearsal to tell.
    const sources = new Set([site.node, ...calls].map((node) => node.getSourceFile()));
    const options = [...calls, ...sources].flatMap((code) => descendants(code).filter(isSignalOption));
    for (const option of new Set(options))
      yield tentative(offer({ near: option, edits: without(option) }, 'spare', data));
  },
};
