import type { Call, Library } from '../library.js';
import { aliases, each, NOTHING, READS, RESOLVES } from '../phrases.js';

// As in amqplib, all of a process's consumers count as one intake.
const CONSUMERS = 'module.consumers';

const close: Call = { form: 'promise', steps: [{ stop: CONSUMERS }, { close: 'this' }] };

export const amqpConnectionManager: Library = {
  name: 'amqp-connection-manager',
  category: 'consumer',
  packages: ['amqp-connection-manager'],
  describes: '5.0.0',
  summary: 'Neither `cancelAll()` nor `close()` waits for running handlers, and an `ack` after `close()` does nothing.',
  exports: { connect: { makes: 'AmqpConnectionManager' } },
  kinds: {
    Module: { members: { consumers: { object: 'amqplib#Consumers' } } },
    AmqpConnectionManager: {
      role: 'resource',
      members: { createChannel: { makes: 'ChannelWrapper' }, close, isConnected: READS },
    },
    ...aliases('AmqpConnectionManager', ['IAmqpConnectionManager']),
    ChannelWrapper: {
      role: 'resource',
      members: {
        consume: { form: 'promise', steps: [{ start: CONSUMERS, work: 'arg:1' }], returns: 'unknown' },
        ...each(['cancel', 'cancelAll'], { form: 'promise', steps: [{ stop: CONSUMERS }, { flush: 'this' }] }),
        close,
        waitForConnect: RESOLVES,
        ...each(['ack', 'ackAll', 'nack', 'nackAll'], NOTHING),
      },
    },
  },
};
