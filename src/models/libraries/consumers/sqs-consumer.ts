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

const ABORTS_DELETE = '`abort: true` also aborts the delete of a running message, which is then delivered again.';

const stop: Step[] = [
  { stop: 'this' },
  { if: { truthy: 'arg:0.abort' }, then: [{ cut: 'this', remark: ABORTS_DELETE }, { emit: 'aborted' }] },
  {
    if: { truthy: 'made:0.pollingCompleteWaitTimeMs' },
    then: [{ detach: waitThenAnnounce }],
    else: [{ emit: 'stopped' }],
  },
];

export const sqsConsumer: Library = {
  name: 'sqs-consumer',
  category: 'consumer',
  packages: ['sqs-consumer'],
  describes: '14.2.8',
  summary:
    "`'stopped'` follows the drain only with `pollingCompleteWaitTimeMs`; `abort: true` has running messages redelivered.",
  exports: { Consumer: { object: 'ConsumerClass' } },
  kinds: {
    ConsumerClass: { members: each(['()', 'create'], { makes: 'Consumer' }) },
    Consumer: {
      role: 'puller',
      members: {
        start: { steps: [{ start: 'this', work: option('made:0.handleMessage', 'made:0.handleMessageBatch') }] },
        stop: [{ when: { stopped: 'this' } }, { steps: stop }],
        status: { object: 'Status' },
      },
    },
    Status: { members: { isPolling: { gauge: true } } },
  },
};
