import type { Library } from '../library.js';
import { option, RESOLVES } from '../phrases.js';

export const confluentKafka: Library = {
  name: '@confluentinc/kafka-javascript',
  category: 'consumer',
  packages: ['@confluentinc/kafka-javascript'],
  describes: '1.10.0',
  summary: '`consumer.disconnect()` drains with no bound; `consumer.stop()` is not implemented and rejects.',
  exports: { KafkaJS: { object: 'KafkaJS' }, KafkaConsumer: { makes: 'KafkaConsumer' } },
  kinds: {
    KafkaJS: { members: { Kafka: { makes: 'Kafka' } } },
    Kafka: { members: { consumer: { makes: 'Consumer' }, producer: { makes: 'Producer' } } },
    Consumer: {
      extends: 'kafkajs#Consumer',
      members: { stop: { form: 'promise', steps: [{ fail: 'Not implemented' }] } },
    },
    Producer: {
      role: 'resource',
      members: {
        connect: RESOLVES,
        disconnect: { form: 'promise', steps: [{ within: 5000, steps: [{ close: 'this' }] }] },
        flush: {
          form: 'promise',
          steps: [
            { within: option('arg:0.timeout', 500), steps: [{ flush: 'this' }], atDeadline: [{ fail: 'Timed out' }] },
          ],
        },
      },
    },
    KafkaConsumer: { extends: 'node-rdkafka#KafkaConsumer' },
  },
};
