import type { Call, Library, Ref, Step } from '../library.js';
import { aliases, each, NOTHING, READS, RESOLVES, text } from '../phrases.js';

// As in amqplib, all of a process's consumers count as one intake.
const CONSUMERS = 'module.consumers';

const close: Call = { form: 'promise', steps: [{ stop: CONSUMERS }, { close: 'this' }] };

const cancel: Call = { form: 'promise', steps: [{ stop: CONSUMERS }, { flush: 'this' }] };

/** A setup function is given the underlying channel once the connection is up. */
function setUp(setup: Ref): Step {
  return { detach: [{ sleep: 0 }, { call: setup, with: [{ make: 'SetupChannel' }], waits: 'arity' }] };
}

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
      members: { createChannel: { makes: 'ChannelWrapper', steps: [setUp('arg:0.setup')] }, close, isConnected: READS },
    },
    ...aliases('AmqpConnectionManager', ['IAmqpConnectionManager']),
    ChannelWrapper: {
      role: 'resource',
      members: {
        consume: { form: 'promise', steps: [{ start: CONSUMERS, work: 'arg:1' }], returns: 'unknown' },
        ...each(['cancel', 'cancelAll'], cancel),
        addSetup: [
          { when: { truthy: 'arg:1' }, form: 'callback', steps: [setUp('arg:0')] },
          { form: 'promise', steps: [setUp('arg:0')] },
        ],
        close,
        waitForConnect: RESOLVES,
        ...each(['ack', 'ackAll', 'nack', 'nackAll'], NOTHING),
      },
    },
    // Its consumers are this library's, so that closing the wrapper or the connection stops them.
    SetupChannel: {
      extends: 'amqplib#Channel',
      members: {
        consume: {
          form: 'promise',
          steps: [{ start: CONSUMERS, work: 'arg:1' }],
          returns: { fields: { consumerTag: text('consumer tag') } },
        },
        cancel,
        close,
      },
    },
  },
};
