import type { Library } from '../library.js';
import { CLOSES, each, NOTHING, option, RESOLVES, STOPS, STOPS_AND_DRAINS } from '../phrases.js';

export const kafkajs: Library = {
  name: 'kafkajs',
  category: 'consumer',
  packages: ['kafkajs'],
  describes: '2.2.4',
  summary: '`consumer.disconnect()` finishes the current message or batch, with no bound.',
  exports: { Kafka: { makes: 'Kafka' } },
  kinds: {
    Kafka: { members: { consumer: { makes: 'Consumer' }, producer: { makes: 'Producer' }, admin: { makes: 'Admin' } } },
    Consumer: {
      role: 'puller',
      members: {
        ...each(['connect', 'subscribe'], RESOLVES),
        run: { form: 'promise', steps: [{ start: 'this', work: option('arg:0.eachMessage', 'arg:0.eachBatch') }] },
        ...each(['disconnect', 'stop'], STOPS_AND_DRAINS),
        pause: STOPS,
        ...each(['resume', 'seek'], NOTHING),
      },
    },
    Producer: { role: 'resource', members: { connect: RESOLVES, disconnect: CLOSES } },
    // Jobs do not use it, so it may be closed at any time.
    Admin: { members: { connect: RESOLVES, disconnect: CLOSES } },
  },
};
