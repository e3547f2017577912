import type { Library } from '../library.js';

export const serverDestroy: Library = {
  name: 'server-destroy',
  category: 'lifecycle',
  packages: ['server-destroy'],
  describes: '1.0.1',
  summary: '`destroy()` cuts every connection at once, busy ones too.',
  // The method is added to the server itself, so `node:net` lists it.
  exports: { default: { steps: [{ call: 'arg:0', method: '#makeDestroyable', waits: 'never' }] } },
};
