import type { Library, Step } from '../library.js';
import { aliases, each, NOTHING, onlyOnce, READS, ROUND_TRIP, text } from '../phrases.js';

// A consumer is known only by its tag, so all of a process's consumers count as one intake.
const CONSUMERS = 'module.consumers';

const stop: Step = { stop: CONSUMERS };

export const amqplib: Library = {
  name: 'amqplib',
  category: 'consumer',
  packages: ['amqplib', 'amqplib/callback_api', 'amqplib/callback_api.js'],
  describes: '2.0.1',
  summary: 'Neither `cancel()` nor `close()` waits for running handlers, and an `ack` after `close()` throws.',
  exports: { connect: { makes: 'ChannelModel', holds: 'this', form: 'either', callsBackWith: ['this'] } },
  kinds: {
    Module: { members: { consumers: { object: 'Consumers' } } },
    Consumers: { role: 'puller' },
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
        consume: {
          form: 'promise',
          steps: [{ start: CONSUMERS, work: 'arg:1' }],
          returns: { fields: { consumerTag: text('consumer tag') } },
        },
        cancel: { form: 'either', steps: [stop, { flush: 'this' }] },
        close: onlyOnce({ form: 'either', steps: [stop, { close: 'this' }] }, 'Channel closed'),
        waitForConfirms: { ...ROUND_TRIP, form: 'either' },
        ...each(['ack', 'ackAll', 'nack', 'nackAll', 'reject'], NOTHING),
        ...each(['publish', 'sendToQueue'], READS),
      },
    },
    ...aliases('ChannelModel', ['Connection']),
    ...aliases('Channel', ['ConfirmChannel']),
  },
};
