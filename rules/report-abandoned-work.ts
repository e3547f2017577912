import { suggests } from '../src/guesses/suggests.js';
import { memoise } from '../src/source/memoise.js';
import { deadlinesOf, type Deadline } from '../src/timeline/bounds.js';
import { isSameMessage } from '../src/timeline/messages.js';
import { eventsAt, eventsOf } from '../src/timeline/shutdown.js';
import type { Event, Timeline, Runs } from '../src/timeline/timeline.js';
import { heldWorkOf } from '../src/timeline/work.js';
import { quote, type Check } from './rule.js';

const timeoutLogsIn = memoise((timeline: Timeline): readonly Event[] =>
  eventsOf(timeline, 'log').filter((log) => log.cause && suggests('saysTimedOut', log.text)),
);

/** Whether an event of the deadline branch says what neither a clean run nor the wait itself had said. */
function isTrace(event: Event, { timeline, firing }: Deadline, clean: Timeline): boolean {
  const inClean = eventsAt(clean, event.site.node);
  if (event.kind === 'uncaught' || (event.kind === 'unseen' && event.isOpaque && inClean.length === 0)) return true;
  if (event.kind === 'metric') return !inClean.some(({ kind }) => kind === 'metric');
  if (event.kind !== 'log') return false;
  const saysTheSame = (other: Event): boolean => other.kind === 'log' && isSameMessage(other, event);
  const { polls, armed, delayMs } = firing.timer;
  if (polls && eventsAt(timeline, event.site.node).some((log) => log.order < firing.order && saysTheSame(log)))
    return false;
  // A budget that nothing clears runs out in a clean run too.
  const isOnDeadline = ({ cause }: Event): boolean =>
    !polls && cause?.timer.armed.site.node === armed.site.node && cause.timer.delayMs === delayMs;
  return !inClean.some((log) => saysTheSame(log) && !isOnDeadline(log));
}

/** The first trace of a deadline that passes a test. */
function traceOf(deadline: Deadline, clean: Timeline, test: (trace: Event) => boolean): Event | undefined {
  // An earlier budget may have said it already, leaving a last watchdog nothing to add.
  const said = timeoutLogsIn(deadline.timeline).find((log) => log.order < deadline.firing.order && test(log));
  return said ?? deadline.branch.find((event) => test(event) && isTrace(event, deadline, clean));
}

/** Whether the deadline cancels work that then reports its own failure. */
function isToldByWork({ firing }: Deadline, runs: Runs): boolean {
  const isTold = ({ cause, tick }: Event): boolean =>
    cause?.timer.armed.site.node === firing.timer.armed.site.node && tick === cause.tick;
  return heldWorkOf(runs).some(({ stuck }) => eventsOf(stuck, 'work-log').some(isTold));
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
      const { clean } = shutdown.runs;
      const trace = traceOf(deadline, clean, () => true);
      if (requireDetails ? traceOf(deadline, clean, namesTheWork) : trace) continue;
      if (isToldByWork(deadline, shutdown.runs)) continue;
      const { wait, firing } = deadline;
      const site =
        trace?.site ?? (wait.by === 'polling' && firing.timer.polls ? wait.begin.site : firing.timer.armed.site);
      return [
        {
          messageId: trace ? 'vague' : 'silent',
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
