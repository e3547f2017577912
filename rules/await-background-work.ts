import { lossesOf } from '../src/timeline/losses.js';
import { startsOwnJobs } from '../src/timeline/work.js';
import { firstFault, quote, type Check, type Fault } from './rule.js';

export const awaitBackgroundWork: Check = {
  name: 'await-background-work',
  description: 'Require the shutdown to wait for the work that no drain covers',
  preset: 'recommended',
  isWarning: true,
  messages: {
    job: 'The process exits while a job of {{intake}} may still be at {{work}}, so a deploy cuts that job off. Keep its promise, and wait for it before the exit.',
    afterAnswer:
      'The process exits while work that {{intake}} has already accepted may still be at {{work}}, so a deploy loses it. Track that work, and wait for it after the drain.',
    backlog:
      'When work of {{intake}} piles up, the process exits with some of it still at {{work}}, so a deploy under load loses it. Go on draining until nothing is queued or running.',
    retry:
      'When a call fails in work of {{intake}}, the process exits with its retry still at {{work}}, so a deploy loses it. Track the work until its last attempt, and wait for that.',
  },
  inShutdown(shutdown) {
    const faults = lossesOf(shutdown, 'background').map(({ intake, held, event, unfinished }): Fault => {
      const { site } = event;
      const ofAnswered = held.arisesIn ?? 'afterAnswer';
      const data = { intake: quote(intake.site, site), work: quote(unfinished.at ?? intake.site, site) };
      return { messageId: startsOwnJobs(intake) ? 'job' : ofAnswered, data, site, intake, event };
    });
    return firstFault(faults);
  },
};
