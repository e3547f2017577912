import type { Library } from '../library.js';
import { each, NOTHING, READS, ROUTE, text } from '../phrases.js';

export const grammy: Library = {
  name: 'grammy',
  category: 'consumer',
  packages: ['grammy', '@grammyjs/runner'],
  describes: '1.46.0, runner 2.0.3',
  summary: '`bot.stop()` confirms the last update with no short bound, and does not wait for running handlers.',
  exports: { Bot: { makes: 'Bot' }, run: { makes: 'RunnerHandle', steps: [{ start: 'this' }] } },
  kinds: {
    Bot: {
      role: 'puller',
      members: {
        // The promise settles once polling has ended and the last update has been handled.
        start: {
          form: 'promise',
          steps: [{ start: 'this' }, { until: 'this', event: text('stopping') }, { drain: 'this' }],
        },
        stop: { form: 'promise', steps: [{ stop: 'this' }, { emit: 'stopping' }, { flush: 'this' }] },
        ...each(['use', 'on', 'command', 'hears', 'callbackQuery'], ROUTE),
        catch: NOTHING,
        isRunning: READS,
      },
    },
    RunnerHandle: {
      role: 'puller',
      members: { stop: { form: 'promise', steps: [{ stop: 'this' }, { await: 'unknown' }] }, isRunning: READS },
    },
  },
};
