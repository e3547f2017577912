import type { Library } from '../library.js';
import { each, onlyOnce, READS, ROUND_TRIP, stopPullersOf, STOPS, STOPS_AND_DRAINS } from '../phrases.js';

const stop = stopPullersOf('this');

export const nats: Library = {
  name: 'NATS',
  category: 'consumer',
  packages: ['nats', '@nats-io/transport-node', '@nats-io/nats-core', '@nats-io/jetstream'],
  describes: '3.4.0',
  summary: '`drain()` waits for a round trip to the server, not for running handlers; a second call rejects.',
  exports: {
    connect: { makes: 'NatsConnection', holds: 'this', form: 'promise' },
    jetstream: { makes: 'JetStreamClient' },
  },
  kinds: {
    NatsConnection: {
      role: 'resource',
      members: {
        subscribe: { makes: 'Subscription', steps: [{ start: 'this', work: 'arg:1.callback' }] },
        drain: onlyOnce({ form: 'promise', steps: [stop, { close: 'this' }] }, 'Connection draining'),
        close: { form: 'promise', steps: [stop, { close: 'this', instant: true }] },
        flush: ROUND_TRIP,
        jetstream: { makes: 'JetStreamClient' },
        ...each(['publish', 'isClosed', 'isDraining'], READS),
      },
    },
    Subscription: {
      role: 'puller',
      members: { drain: { form: 'promise', steps: [{ stop: 'this' }, { flush: 'this' }] }, unsubscribe: STOPS },
    },
    JetStreamClient: { members: { consumers: { object: 'Consumers' } } },
    Consumers: { members: { get: { makes: 'Consumer', form: 'promise' } } },
    Consumer: {
      members: {
        consume: {
          makes: 'ConsumerMessages',
          form: 'promise',
          steps: [{ start: 'this', work: 'arg:0.callback' }],
        },
      },
    },
    ConsumerMessages: {
      role: 'puller',
      members: {
        // Only the iterator form has a loop whose end can be waited for.
        close: [{ when: { truthy: 'made:0.callback' }, ...STOPS, form: 'promise' }, STOPS_AND_DRAINS],
        stop: STOPS,
      },
    },
  },
};
