import type { Library } from '../library.js';
import { each, READS, stopAndDrain } from '../phrases.js';

export const restify: Library = {
  name: 'restify',
  category: 'server',
  packages: ['restify'],
  describes: '11.1.0',
  summary: '`close()` takes a callback and has no bound; awaiting it waits for nothing.',
  exports: { createServer: { makes: 'Server' } },
  kinds: {
    Server: {
      members: {
        server: { object: 'node:http#Server' },
        listen: { form: 'callback', steps: [{ start: 'this.server' }], returns: 'this.server' },
        close: { form: 'callback', steps: [...stopAndDrain('this.server'), { emit: 'close' }], returns: 'this.server' },
        ...each(['get', 'post', 'put', 'patch', 'del', 'head', 'opts', 'use', 'pre'], {
          steps: [{ serve: 'this.server', work: 'arg:fn' }],
          returns: 'unknown',
        }),
        address: READS,
      },
    },
  },
};
