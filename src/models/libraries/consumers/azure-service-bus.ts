import type { Call, Library } from '../library.js';
import { CLOSES, stopPullersOf } from '../phrases.js';

const close: Call = { form: 'promise', steps: [stopPullersOf('this'), { close: 'this' }] };

export const azureServiceBus: Library = {
  name: '@azure/service-bus',
  category: 'consumer',
  packages: ['@azure/service-bus'],
  describes: '7.9.5',
  summary: 'No `close()` waits for running handlers, and settling a message after `receiver.close()` throws.',
  exports: { ServiceBusClient: { makes: 'ServiceBusClient' } },
  kinds: {
    ServiceBusClient: {
      role: 'resource',
      members: { createReceiver: { makes: 'ServiceBusReceiver' }, createSender: { makes: 'ServiceBusSender' }, close },
    },
    ServiceBusReceiver: {
      role: 'resource',
      members: {
        subscribe: { makes: 'Subscription', steps: [{ start: 'this', work: 'arg:0.processMessage' }] },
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
