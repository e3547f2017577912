import { formatDuration } from '../src/timeline/messages.js';
import { listenerOf, type Shutdown } from '../src/timeline/shutdown.js';
import { roundMs, worstCaseOf, type Span } from '../src/timeline/worst-case.js';
import { quote, type Check } from './rule.js';

const MAX_SLACK_MS = 2000;

/** The time to keep free for flushing and exiting. */
export function slackFor(graceMs: number, configured: number | undefined): number {
  return configured ?? Math.min(graceMs / 10, MAX_SLACK_MS);
}

function lengthOf({ from, to }: Span): number {
  return roundMs(to - from);
}

/** A hook that only runs late, behind a budget that is too long by itself, is not at fault. */
function isAnothersFault(part: Span, room: number, { handler, runs }: Shutdown): boolean {
  const isHook = listenerOf(runs.clean, handler)?.handler !== handler;
  return isHook && part.handler !== undefined && part.handler !== handler && lengthOf(part) > room;
}

export const budgetWithinGrace: Check = {
  name: 'budget-within-grace',
  description: "Require the shutdown's worst case to fit the platform's grace period",
  preset: 'recommended',
  messages: {
    tooLong:
      'This shutdown can take {{worst}} ({{sum}}), but the grace period is {{grace}} ({{source}}), so a slow drain is killed before its deadline branch runs. Keep the total to {{room}}, which leaves time to flush and exit, or raise the grace period.',
  },

  inShutdown(shutdown) {
    const { grace, settings } = shutdown;
    const worst = grace && worstCaseOf(shutdown);
    if (!grace || !worst?.parts.length) return [];
    const room = grace.ms - slackFor(grace.ms, settings.slackMs);
    if (worst.ms <= room) return [];
    const longest = worst.parts.reduce((found, part) => (lengthOf(part) > lengthOf(found) ? part : found));
    if (isAnothersFault(longest, room, shutdown)) return [];
    const { site } = longest;
    const sum = worst.parts.map((part) => `${formatDuration(lengthOf(part))} for ${quote(part.site)}`).join(' + ');
    const data = {
      worst: formatDuration(worst.ms),
      sum,
      grace: formatDuration(grace.ms),
      source: grace.source,
      room: formatDuration(Math.max(0, room)),
    };
    return [{ messageId: 'tooLong', data, site }];
  },
};
