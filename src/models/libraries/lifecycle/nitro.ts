import type { Call, Library, Ref, Step } from '../library.js';
import { each, LISTEN_ONCE, option, READS, sharedListener, TERM_AND_INT, terminateSockets, text } from '../phrases.js';

const limit: Ref = { duration: option('env:NITRO_SHUTDOWN_TIMEOUT', 30_000) };

const shutdown: Step[] = [
  ...terminateSockets('this.server', limit),
  { within: limit, steps: [{ hooks: 'plugins', of: 'module' }] },
  { exit: 0 },
];

// Each plugin is a handler, and gets its own view of the application to keep its hooks in.
const definePlugin: Call = {
  makes: 'NitroApp',
  steps: [
    LISTEN_ONCE,
    { addHook: 'plugins', fn: 'this', of: 'module', handler: true },
    { call: 'arg:0', with: ['this'], waits: 'never' },
  ],
  returns: 'arg:0',
};

const hook: Call[] = [
  {
    when: { equals: ['arg:0', text('close')] },
    steps: [{ addHook: 'close', fn: 'arg:1', of: 'parent' }],
    returns: 'unknown',
  },
  READS,
];

export const nitro: Library = {
  name: 'nitropack',
  category: 'lifecycle',
  packages: ['nitropack/runtime', 'nitropack/runtime/plugin'],
  describes: '2.13.2',
  summary: 'The `node-server` preset gives the drain and the `close` hooks 30 s each, then exits 0.',
  registrars: ['defineNitroPlugin'],
  exports: { defineNitroPlugin: definePlugin },
  globals: { defineNitroPlugin: definePlugin },
  kinds: {
    Module: { extends: 'Listener', members: { server: { object: 'node:http#Server' } } },
    NitroApp: { members: { hooks: { object: 'Hooks' }, '()': { form: 'promise', steps: [{ hooks: 'close' }] } } },
    Listener: sharedListener(TERM_AND_INT, shutdown),
    Hooks: { members: each(['hook', 'hookOnce'], hook) },
  },
};
