import type { Call, Library, Ref, Step } from '../library.js';
import { aliases, READS, RESOLVES, stopPullersOf } from '../phrases.js';

const close: Call = { form: 'promise', steps: [stopPullersOf('this'), { close: 'this' }] };

/** A setup function is given the underlying channel once the connection is up. */
function setUp(setup: Ref): Step {
  return { detach: [{ sleep: 0 }, { call: setup, with: [{ make: 'amqplib#Channel' }], waits: 'arity' }] };
}

export const amqpConnectionManager: Library = {
  name: 'amqp-connection-manager',
  category: 'consumer',
  packages: ['amqp-connection-manager'],
  describes: '5.0.0',
  summary: 'Neither `cancelAll()` nor `close()` waits for running handlers, and an `ack` after `close()` does nothing.',
  exports: { connect: { makes: 'AmqpConnectionManager' } },
  kinds: {
    AmqpConnectionManager: {
      role: 'resource',
      members: { createChannel: { makes: 'ChannelWrapper', steps: [setUp('arg:0.setup')] }, close, isConnected: READS },
    },
    ...aliases('AmqpConnectionManager', ['IAmqpConnectionManager']),
    ChannelWrapper: {
      extends: 'amqplib#Channel',
      members: {
        cancelAll: { form: 'promise', steps: [stopPullersOf('this'), { flush: 'this' }] },
        addSetup: [
          { when: { truthy: 'arg:1' }, form: 'callback', steps: [setUp('arg:0')] },
          { form: 'promise', steps: [setUp('arg:0')] },
        ],
        close,
        waitForConnect: RESOLVES,
      },
    },
  },
};
