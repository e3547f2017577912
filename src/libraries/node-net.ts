import type { Library, Step } from './library.js';

const createServer = { makes: 'Server', steps: [{ serve: 'this', work: 'arg:fn' }] } as const;

const drain: Step[] = [{ stop: 'this' }, { drain: 'this' }, { emit: 'close' }];

export const nodeNet: Library = {
  name: 'node:net and node:tls',
  category: 'server',
  packages: ['node:net', 'node:tls'],
  describes: '20.19',
  summary: '`close()` waits for every socket, idle ones too, with no bound.',
  exports: { createServer, Server: createServer },
  kinds: {
    Server: {
      role: 'server',
      members: {
        listen: {
          form: 'callback',
          steps: [{ start: 'this' }, { onAbort: 'arg:0.signal', steps: drain }, { emit: 'listening' }],
          returns: 'this',
        },
        close: [
          {
            when: { stopped: 'this' },
            form: 'callback',
            steps: [{ drain: 'this' }, { fail: 'Server is not running.' }],
            returns: 'this',
          },
          { form: 'callback', steps: drain, returns: 'this' },
        ],
        '@@asyncDispose': { form: 'promise', steps: drain },
        address: { returns: 'unknown' },
        ref: { returns: 'this' },
        unref: { returns: 'this' },
      },
    },
  },
};
