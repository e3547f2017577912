import type { Library, Step } from '../library.js';

const sleep: Step = { sleep: 'arg:0', signal: 'arg:1.signal' };

export const delay: Library = {
  name: 'delay',
  category: 'timeout',
  packages: ['delay'],
  describes: '7.0.0',
  summary: "Its timer holds the process, and cannot be unref'd; an aborted `signal` rejects at once.",
  exports: {
    default: { form: 'promise', steps: [sleep], returns: 'arg:1.value' },
    reject: { form: 'promise', steps: [sleep, { fail: 'Delay elapsed' }] },
  },
};
