import { enclosingFunction } from '../../src/source/syntax.js';
import type { Remedy } from '../rule.js';
import { awaits, lateStep, pathOf } from './editing/paths.js';
import { offer } from './editing/proposal.js';
import { moveBefore } from './editing/statements.js';

export const closeStreamsFirst: Remedy = {
  fixable: false,
  messages: { moveEnd: 'End the clients ahead of {{wait}}.' },

  propose({ site, data }, { handler, runs }) {
    const ends = runs.clean.events
      .filter(({ kind }) => kind === 'end-streams' || kind === 'cut')
      .flatMap((event) => (event.kind === 'cut' && event.cause ? [] : pathOf(event.site, handler)));
    const late = lateStep(ends, site, handler);
    if (!late || /closeAllConnections|\.destroy\(/.test(late.step.getText())) return {};
    const { step, anchor } = late;
    if (awaits(step) && enclosingFunction(step) !== enclosingFunction(anchor)) return {};
    return offer({ near: step, edits: moveBefore(step, anchor) }, 'moveEnd', data) ?? {};
  },
};
