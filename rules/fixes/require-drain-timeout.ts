import { isFunction } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import { drainsOf, eventsOf, exitOf, hasBlindSpot, listenerOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Handler, Timeline } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { isInExportingFile } from './editing/names.js';
import { offer, tentative } from './editing/proposal.js';
import { armWatchdog } from './editing/watchdog.js';

/** Whether a handler neither drains nor exits. */
function onlyFlushes(handler: Handler, clean: Timeline): boolean {
  return !exitOf(clean, listenerOf(clean, handler)) && drainsOf(clean, handler).length === 0;
}

/** Whether code out of sight has a say in when a clean shutdown ends, so that the watchdog might fire after one. */
function endsUnseen({ handler, runs: { clean, sawStartup } }: Shutdown): boolean {
  const exits = eventsOf(clean, 'exit');
  if (handler.library !== undefined || exits.some(({ by }) => by === 'library' || by === 'crash')) return true;
  return !exits.some(({ by }) => by === 'project') && (!sawStartup || hasBlindSpot(clean));
}

/** Whether intake may outlive even a clean shutdown. A watchdog would then end each one as a failure: the stop must come first. */
function intakeMayOutlive({ handler, runs: { clean, intakes } }: Shutdown): boolean {
  // A module that only flushes may be loaded by programs that we are not asked about, and stops the intake of none.
  const isLent =
    handler.library === undefined && handler.registrations.some(isInExportingFile) && onlyFlushes(handler, clean);
  if (isLent && eventsOf(clean, 'stop', handler).length === 0) return true;
  // A health server brings no work, but holds the process just the same.
  const isLive = clean.liveIntakes.some((intake) => intakes.includes(intake) || intake.kind === 'server');
  return isLive && eventsOf(clean, 'exit').length === 0 && !hasBlindSpot(clean);
}

export const requireDrainTimeout: Remedy = {
  fixable: true,
  messages: {
    armWatchdog: 'Arm a watchdog that logs and exits 1 after {{budget}}.',
    armInHook:
      'Arm a watchdog that logs and exits 1 after {{budget}}. It will also be armed if anything but a signal runs this hook.',
  },

  propose({ site, wait }, shutdown) {
    const budget = budgetFor(shutdown);
    const change = budget && armWatchdog(budget.ms, wait?.begin.site ?? site, shutdown);
    if (!budget || !change) return undefined;
    const mayBeFix = change.mayBeFix && budget.isCertain && !endsUnseen(shutdown);
    const messageId = shutdown.handler.library !== undefined && isFunction(change.near) ? 'armInHook' : 'armWatchdog';
    const proposal = offer({ ...change, mayBeFix }, messageId, { budget: formatDuration(budget.ms) });
    return intakeMayOutlive(shutdown) ? tentative(proposal) : proposal;
  },
};
