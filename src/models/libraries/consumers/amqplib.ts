import type { Call, Library, Ref } from '../library.js';
import { aliases, each, NOTHING, onlyOnce, option, READS, ROUND_TRIP, stopPullersOf } from '../phrases.js';

const stop = stopPullersOf('this');

const consumeOk: Ref = { fields: { consumerTag: 'kept:tag' } };

const consume: Call = {
  makes: 'Consumer',
  keeps: { tag: option('arg:2.consumerTag', 'this.serial') },
  steps: [
    { subscribe: 'this', to: 'kept:tag' },
    { start: 'this', work: 'arg:1' },
  ],
  returns: consumeOk,
};

/** Without a callback these are plain requests to the broker. */
const declares: Call[] = [{ when: { typeOf: 'arg:fn', is: 'function' }, form: 'callback', callsBackWith: ['unknown'] }];

export const amqplib: Library = {
  name: 'amqplib',
  category: 'consumer',
  packages: ['amqplib', 'amqplib/callback_api', 'amqplib/callback_api.js'],
  describes: '2.4.6',
  summary: 'Neither `cancel()` nor `close()` waits for running handlers, and an `ack` after `close()` throws.',
  exports: {
    connect: {
      makes: 'ChannelModel',
      holds: 'this',
      form: 'either',
      steps: [{ call: 'arg:1.recovery.setup', with: ['this'], waits: 'arity' }],
      callsBackWith: ['this'],
    },
  },
  kinds: {
    Consumer: { role: 'puller' },
    ChannelModel: {
      role: 'resource',
      members: {
        ...each(['createChannel', 'createConfirmChannel'], {
          makes: 'Channel',
          form: 'either',
          callsBackWith: ['this'],
        }),
        close: { form: 'either', steps: [stop, { close: 'this' }] },
      },
    },
    Channel: {
      role: 'resource',
      members: {
        consume: [
          { when: { typeOf: 'arg:3', is: 'function' }, ...consume, form: 'callback', callsBackWith: [consumeOk] },
          { ...consume, form: 'promise' },
        ],
        cancel: {
          form: 'either',
          steps: [
            { forEach: { pullersOf: 'this' }, steps: [{ unsubscribe: 'item', from: 'arg:0' }] },
            { flush: 'this' },
          ],
        },
        ...each(['assertQueue', 'assertExchange', 'bindQueue', 'checkQueue'], declares),
        close: onlyOnce({ form: 'either', steps: [stop, { close: 'this' }] }, 'Channel closed'),
        waitForConfirms: { ...ROUND_TRIP, form: 'either' },
        ...each(['ack', 'ackAll', 'nack', 'nackAll', 'reject'], NOTHING),
        ...each(['publish', 'sendToQueue'], READS),
      },
    },
    ...aliases('ChannelModel', ['Connection', 'RecoveringChannelModel']),
    ...aliases('Channel', ['ConfirmChannel']),
  },
};
