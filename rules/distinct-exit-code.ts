import { deadlinesOf, statusOf } from '../src/timeline/bounds.js';
import { exitOf, failsWhenClean, listenerOf } from '../src/timeline/shutdown.js';
import { firstFault, quote, type Check, type Fault } from './rule.js';

export const distinctExitCode: Check = {
  name: 'distinct-exit-code',
  description: 'Require the deadline branch to exit with a status of its own',
  preset: 'strict',
  messages: {
    sameStatus:
      'The process ends with status {{status}} both when {{wait}} finishes and when its time runs out, so the platform cannot tell a deploy that lost work from a clean one. Exit non-zero at the deadline.',
  },

  inShutdown(shutdown) {
    const { handler, runs } = shutdown;
    if (failsWhenClean(shutdown)) return [];
    const cleanExit = exitOf(runs.clean, listenerOf(runs.clean, handler));
    const faults = deadlinesOf(shutdown).flatMap((deadline): Fault[] => {
      const { timeline, wait, firing } = deadline;
      // A watchdog that nothing clears also ends a clean run, but it is the path's own ending that counts.
      const isLate =
        cleanExit?.cause?.timer.armed.site.node === firing.timer.armed.site.node &&
        !firing.timer.isSleep &&
        !firing.timer.polls;
      const status = isLate ? runs.clean.exitCode : statusOf(runs.clean, shutdown);
      if (status === undefined || status !== statusOf(timeline, shutdown, firing.timer.armed.listener)) return [];
      const event = exitOf(timeline, firing.timer.armed.listener);
      const site = event?.site ?? (wait.by === 'polling' ? wait.begin.site : firing.timer.armed.site);
      return [
        {
          messageId: 'sameStatus',
          data: { status: String(status), wait: quote(wait.begin.site) },
          site,
          deadline,
          wait,
          event,
        },
      ];
    });
    return firstFault(faults, ({ deadline }) => deadline?.firing.timer.armed.site.node);
  },
};
