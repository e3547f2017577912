import type { Library } from '../library.js';
import { CLOSES, each, NOTHING, option, RESOLVES, STOPS_AND_DRAINS } from '../phrases.js';

export const kafkajs: Library = {
  name: 'kafkajs',
  category: 'consumer',
  packages: ['kafkajs'],
  describes: '2.2.4',
  summary:
    '`consumer.disconnect()` finishes the current message or batch, with no bound; `pause()` stops only its topics.',
  exports: { Kafka: { makes: 'Kafka' } },
  kinds: {
    Kafka: { members: { consumer: { makes: 'Consumer' }, producer: { makes: 'Producer' }, admin: { makes: 'Admin' } } },
    Consumer: {
      role: 'puller',
      members: {
        connect: RESOLVES,
        subscribe: { form: 'promise', steps: [{ subscribe: 'this', to: option('arg:0.topics', 'arg:0.topic') }] },
        run: { form: 'promise', steps: [{ start: 'this', work: option('arg:0.eachMessage', 'arg:0.eachBatch') }] },
        ...each(['disconnect', 'stop'], STOPS_AND_DRAINS),
        pause: { steps: [{ forEach: 'arg:0', steps: [{ unsubscribe: 'this', from: 'item.topic' }] }] },
        ...each(['resume', 'seek'], NOTHING),
      },
    },
    Producer: { role: 'resource', members: { connect: RESOLVES, disconnect: CLOSES } },
    // Jobs do not use it, so it may be closed at any time.
    Admin: { members: { connect: RESOLVES, disconnect: CLOSES } },
  },
};
