import type { Library } from '../library.js';
import { aliases } from '../phrases.js';

export const stoppable: Library = {
  name: 'stoppable',
  category: 'lifecycle',
  packages: ['stoppable'],
  describes: '1.1.0',
  summary: '`stop()` takes a callback, and has no bound unless `grace` is given.',
  // The method is added to the server itself, so `node:http` lists it and reads the grace from here.
  exports: {
    default: {
      steps: [{ call: 'arg:0', method: '#makeStoppable', with: ['arg:1'], waits: 'never' }],
      returns: 'arg:0',
    },
  },
  kinds: aliases('node:http#Server', ['StoppableServer']),
};
