import type { Call, Library } from '../library.js';
import { CHAINS, CLOSES_EITHER_WAY, drainOrCut, each, option, ROUND_TRIP, STOPS, text } from '../phrases.js';

const UNITS = { hours: 3_600_000, minutes: 60_000, seconds: 1000, milliseconds: 1, millis: 1 };

const removeListener: Call[] = [
  { when: { any: [{ falsy: 'arg:0' }, { equals: ['arg:0', text('message')] }] }, ...STOPS, returns: 'this' },
  CHAINS,
];

const close: Call[] = [
  {
    when: { equals: ['made:1.closeOptions.behavior', text('WAIT')] },
    form: 'either',
    steps: drainOrCut('this', { least: ['made:1.closeOptions.timeout', option('made:1.maxExtensionTime', 3_600_000)] }),
  },
  {
    form: 'either',
    steps: [
      { stop: 'this' },
      { within: { least: ['made:1.closeOptions.timeout', 'made:1.maxExtensionTime'] }, steps: [{ flush: 'this' }] },
    ],
  },
];

export const googlePubsub: Library = {
  name: '@google-cloud/pubsub',
  category: 'consumer',
  packages: ['@google-cloud/pubsub'],
  describes: '6.5.2',
  summary:
    '`subscription.close()` waits for handlers only with `WaitForProcessing`, for up to `maxExtensionTime` (1 h).',
  exports: {
    PubSub: { makes: 'PubSub' },
    Duration: { object: 'DurationClass' },
    SubscriptionCloseBehaviors: {
      value: { fields: { WaitForProcessing: text('WAIT'), NackImmediately: text('NACK') } },
    },
  },
  kinds: {
    PubSub: {
      role: 'resource',
      members: { subscription: { makes: 'Subscription' }, topic: { makes: 'Topic' }, close: CLOSES_EITHER_WAY },
    },
    Topic: { members: { subscription: { makes: 'Subscription' }, flush: { ...ROUND_TRIP, form: 'either' } } },
    Subscription: {
      role: 'puller',
      members: { close, ...each(['off', 'removeListener', 'removeAllListeners'], removeListener) },
      onListener: { message: [{ start: 'this', work: 'arg:0' }] },
    },
    // A duration is kept as its milliseconds.
    DurationClass: {
      members: {
        from: Object.entries(UNITS).map(([unit, by]): Call => ({
          when: { truthy: `arg:0.${unit}` },
          returns: { scale: `arg:0.${unit}`, by },
        })),
      },
    },
  },
};
