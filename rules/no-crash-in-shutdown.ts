import { handlerOf } from '../src/timeline/losses.js';
import { eventsOf, mistakesIn, skippedStepOf } from '../src/timeline/shutdown.js';
import { quote, type Check } from './rule.js';

export const noCrashInShutdown: Check = {
  name: 'no-crash-in-shutdown',
  description: 'Disallow a shutdown step that is sure to throw',
  preset: 'recommended',
  messages: {
    skips: 'This throws at every deploy, because {{mistake}}, so the shutdown never gets to {{step}}. Mend this step.',
    crashes: 'This throws at every deploy, because {{mistake}}, and nothing catches the error. Mend this step.',
  },

  inShutdown({ handler, runs }) {
    const { clean } = runs;
    const step = skippedStepOf(runs);
    const uncaught = eventsOf(clean, 'uncaught');
    const own = mistakesIn(clean).filter((one) => handlerOf(one, clean) === handler);
    const fatal = own.find(({ mistake = '' }) => uncaught.some(({ text }) => text.includes(mistake)));
    const event = fatal ?? (step && own[0]);
    if (!event) return [];
    const { site, mistake = '' } = event;
    const data = { mistake, step: step ? quote(step, site) : '' };
    return [{ messageId: step ? 'skips' : 'crashes', data, site, event }];
  },
};
