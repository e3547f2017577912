import type { Call, Library, Ref } from '../library.js';
import { CHAINS, option, READS } from '../phrases.js';

/** It flushes first, for this long. */
function disconnect(limit: Ref): Call {
  return { form: 'callback', steps: [{ within: limit, steps: [{ close: 'this' }] }, { emit: 'disconnected' }] };
}

export const nodeRdkafka: Library = {
  name: 'node-rdkafka',
  category: 'consumer',
  packages: ['node-rdkafka'],
  describes: '3.6.1',
  summary: "Neither `unsubscribe()` nor `disconnect()` waits for the work that `'data'` listeners have begun.",
  exports: { KafkaConsumer: { makes: 'KafkaConsumer' }, Producer: { makes: 'Producer' } },
  kinds: {
    KafkaConsumer: {
      role: 'puller',
      members: {
        connect: { form: 'callback', returns: 'this' },
        subscribe: CHAINS,
        consume: { steps: [{ start: 'this', work: 'arg:fn' }] },
        unsubscribe: { steps: [{ stop: 'this' }], returns: 'this' },
        disconnect: {
          form: 'callback',
          steps: [{ stop: 'this' }, { close: 'this' }, { emit: 'disconnected' }],
          returns: 'this',
        },
        isConnected: READS,
      },
      onListener: { data: [{ serve: 'this', work: 'arg:0' }] },
    },
    Producer: {
      role: 'resource',
      members: {
        connect: { form: 'callback', returns: 'this' },
        flush: {
          form: 'callback',
          steps: [{ within: option('arg:0', 500), steps: [{ flush: 'this' }] }],
          returns: 'this',
        },
        disconnect: [{ when: { typeOf: 'arg:0', is: 'number' }, ...disconnect('arg:0') }, disconnect(5000)],
        isConnected: READS,
      },
    },
  },
};
