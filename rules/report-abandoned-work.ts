import { deadlinesOf, type Deadline } from '../src/timeline/bounds.js';
import { isSameMessage } from '../src/timeline/messages.js';
import { eventsOf } from '../src/timeline/shutdown.js';
import type { Event, Timeline } from '../src/timeline/timeline.js';
import { quote, type Check } from './rule.js';

/** What the deadline branch says that neither a clean run nor the wait itself had said. */
function tracesOf({ timeline, branch, firing }: Deadline, clean: Timeline): Event[] {
  const before = eventsOf(timeline, 'log').filter(({ order }) => order < firing.order);
  // An earlier budget may have said it already, leaving a last watchdog nothing to add.
  const said = before.filter((log) => log.cause && /timed out|deadline (reached|exceeded)|abandon/i.test(log.text));
  return [...said, ...branch].filter((event) => {
    if (
      event.kind === 'uncaught' ||
      (event.kind === 'unseen' && event.isOpaque && !clean.events.some(({ site }) => site.node === event.site.node))
    )
      return true;
    if (said.some((log) => log === event)) return true;
    if (event.kind === 'metric') return !eventsOf(clean, 'metric').some(({ site }) => site.node === event.site.node);
    if (event.kind !== 'log' || before.some((log) => isSameMessage(log, event) && firing.timer.polls)) return false;
    // A budget that nothing clears runs out in a clean run too.
    const isOnDeadline = ({ cause }: Event): boolean =>
      !firing.timer.polls &&
      cause?.timer.armed.site.node === firing.timer.armed.site.node &&
      cause.timer.delayMs === firing.timer.delayMs;
    return !eventsOf(clean, 'log').some((log) => isSameMessage(log, event) && !isOnDeadline(log));
  });
}

function namesTheWork(trace: Event): boolean {
  return trace.kind !== 'log' || trace.isDetailed;
}

export const reportAbandonedWork: Check = {
  name: 'report-abandoned-work',
  description: 'Require the deadline branch to leave a trace',
  preset: 'recommended',
  messages: {
    silent:
      'When the time for {{wait}} runs out, nothing says so: a deploy will drop work and leave no trace of it. Log what was abandoned.',
    vague:
      'When the time for {{wait}} runs out, the log does not say how much work was dropped, or which. Add a count or the ids.',
  },
  options: { requireDetails: { description: 'Also require a count or ids in the trace.', default: false } },

  inShutdown(shutdown, { requireDetails }) {
    for (const deadline of deadlinesOf(shutdown)) {
      const traces = tracesOf(deadline, shutdown.runs.clean);
      if (requireDetails ? traces.some(namesTheWork) : traces.length > 0) continue;
      const { wait, firing } = deadline;
      const site =
        traces[0]?.site ?? (wait.by === 'polling' && firing.timer.polls ? wait.begin.site : firing.timer.armed.site);
      return [
        {
          messageId: traces.length > 0 ? 'vague' : 'silent',
          data: { wait: quote(wait.begin.site) },
          site,
          deadline,
          wait,
        },
      ];
    }
    return [];
  },
};
