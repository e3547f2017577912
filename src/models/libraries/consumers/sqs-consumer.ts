import type { Library, Step } from '../library.js';
import { each, option } from '../phrases.js';

const waitThenAnnounce: Step[] = [
  {
    within: 'made:0.pollingCompleteWaitTimeMs',
    steps: [{ drain: 'this' }],
    atDeadline: [{ emit: 'waiting_for_polling_to_complete_timeout_exceeded' }],
  },
  { emit: 'stopped' },
];

export const sqsConsumer: Library = {
  name: 'sqs-consumer',
  category: 'consumer',
  packages: ['sqs-consumer'],
  describes: '14.2.8',
  summary: "`stop()` is synchronous; `'stopped'` follows the drain only with `pollingCompleteWaitTimeMs`.",
  exports: { Consumer: { object: 'ConsumerClass' } },
  kinds: {
    ConsumerClass: { members: each(['()', 'create'], { makes: 'Consumer' }) },
    Consumer: {
      role: 'puller',
      members: {
        start: { steps: [{ start: 'this', work: option('made:0.handleMessage', 'made:0.handleMessageBatch') }] },
        stop: {
          steps: [
            { stop: 'this' },
            {
              if: { truthy: 'made:0.pollingCompleteWaitTimeMs' },
              then: [{ detach: waitThenAnnounce }],
              else: [{ emit: 'stopped' }],
            },
          ],
        },
      },
    },
  },
};
