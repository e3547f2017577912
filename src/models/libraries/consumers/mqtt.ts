import type { Library, Step } from '../library.js';
import { unless } from '../phrases.js';

const end: Step[] = [{ stop: 'this' }, unless({ equals: ['arg:0', true] }, [{ flush: 'this' }]), { emit: 'end' }];

const subscribe: Step[] = [{ subscribe: 'this', to: 'arg:0' }, { start: 'this' }];
const unsubscribe: Step = { unsubscribe: 'this', from: 'arg:0' };

export const mqtt: Library = {
  name: 'mqtt',
  category: 'consumer',
  packages: ['mqtt'],
  describes: '5.14.1',
  summary:
    '`end()` takes a callback, so awaiting it waits for nothing; unforced, it waits for publishes with no bound.',
  exports: { connect: { makes: 'MqttClient' }, connectAsync: { makes: 'MqttClient', form: 'promise' } },
  kinds: {
    MqttClient: {
      role: 'puller',
      members: {
        subscribe: { form: 'callback', steps: subscribe, returns: 'this' },
        subscribeAsync: { form: 'promise', steps: subscribe, returns: 'unknown' },
        unsubscribe: { form: 'callback', steps: [unsubscribe], returns: 'this' },
        unsubscribeAsync: { form: 'promise', steps: [unsubscribe, { flush: 'this' }] },
        end: { form: 'callback', steps: end, returns: 'this' },
        endAsync: { form: 'promise', steps: end },
      },
      onListener: { message: [{ serve: 'this', work: 'arg:0' }] },
    },
  },
};
