import type { Call, Library } from '../library.js';
import { CLOSES } from '../phrases.js';

// Closing the client closes its receivers, so all of a process's subscriptions count as one intake.
const SUBSCRIPTIONS = 'module.subscriptions';

const close: Call = { form: 'promise', steps: [{ stop: SUBSCRIPTIONS }, { close: 'this' }] };

export const azureServiceBus: Library = {
  name: '@azure/service-bus',
  category: 'consumer',
  packages: ['@azure/service-bus'],
  describes: '7.9.5',
  summary: 'No `close()` waits for running handlers, and settling a message after `receiver.close()` throws.',
  exports: { ServiceBusClient: { makes: 'ServiceBusClient' } },
  kinds: {
    Module: { members: { subscriptions: { object: 'Subscription' } } },
    ServiceBusClient: {
      role: 'resource',
      members: { createReceiver: { makes: 'ServiceBusReceiver' }, createSender: { makes: 'ServiceBusSender' }, close },
    },
    ServiceBusReceiver: {
      role: 'resource',
      members: {
        subscribe: { steps: [{ start: SUBSCRIPTIONS, work: 'arg:0.processMessage' }], returns: SUBSCRIPTIONS },
        close,
      },
    },
    ServiceBusSender: { role: 'resource', members: { close: CLOSES } },
    Subscription: {
      role: 'puller',
      members: { close: { form: 'promise', steps: [{ stop: 'this' }, { within: 200, steps: [{ flush: 'this' }] }] } },
    },
  },
};
