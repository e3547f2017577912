import type { Library, Step } from '../library.js';
import { exitAfter, option, text } from '../phrases.js';

/** A step that fails is logged and skipped. */
function attempt(step: Step): Step[] {
  return [{ try: [step], catch: [] }];
}

const intake: Step[][] = [
  attempt({
    within: option('made:0.lilHttpTerminator.gracefulTerminationTimeout', 1000),
    steps: [{ call: 'made:0.servers', method: 'close', waits: 'callback' }],
    atDeadline: [{ call: 'made:0.servers', method: 'closeAllConnections', waits: 'never' }],
  }),
  attempt({ call: 'made:0.brees', method: 'stop' }),
  attempt({ call: 'made:0.customHandlers' }),
];

const clients: Step[][] = [
  attempt({ call: 'made:0.redisClients', method: 'disconnect' }),
  attempt({ call: 'made:0.mongooses', method: 'disconnect' }),
];

const shutdown = exitAfter(option('made:0.timeoutMs', 5000), [
  {
    if: { version: '<5' },
    then: [{ together: [...intake, ...clients] }],
    else: [{ together: intake }, { together: clients }],
  },
]);

export const ladjsGraceful: Library = {
  name: '@ladjs/graceful',
  category: 'lifecycle',
  packages: ['@ladjs/graceful'],
  describes: '5.0.0',
  summary: 'Gives requests 1 s and the whole shutdown 5 s; before 5 it closes Redis and Mongoose alongside the drain.',
  registrars: ['@ladjs/graceful'],
  exports: { default: { makes: 'Graceful' } },
  kinds: {
    Graceful: {
      members: {
        listen: { steps: [{ onSignal: text('SIGTERM SIGHUP SIGINT'), handler: 'made', once: true, steps: shutdown }] },
        exit: { form: 'promise', steps: shutdown },
      },
    },
  },
};
