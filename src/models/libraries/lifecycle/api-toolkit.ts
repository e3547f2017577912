import type { Library, Step } from '../library.js';
import { LISTEN_ONCE, option, sharedListener, TERM_AND_INT } from '../phrases.js';

const shutdown: Step[] = [{ try: [{ hooks: 'shutdown', of: 'module' }], catch: [{ exit: 1 }] }, { exit: 0 }];

const runHandler: Step = { call: 'made:0', method: 'handler' };

const run: Step = {
  if: { truthy: 'made:0.forceKillable' },
  then: [
    {
      within: { scale: option('env:STACKS_SHUTDOWN_FORCE_KILL_TIMEOUT', 60), by: 1000 },
      steps: [runHandler],
      atDeadline: [{ call: 'made:0.forceKillHandler' }],
    },
  ],
  else: [runHandler],
};

// The function is variadic, and a reference names one argument.
const addEach = ['arg:0', 'arg:1', 'arg:2', 'arg:3', 'arg:4', 'arg:5'].map((config): Step => ({
  if: { truthy: config },
  then: [{ call: 'module', method: '#add', with: [config], waits: 'never' }],
}));

export const apiToolkit: Library = {
  name: '@hirosystems/api-toolkit',
  category: 'lifecycle',
  packages: ['@hirosystems/api-toolkit', '@stacks/api-toolkit'],
  describes: '1.7.2',
  summary: 'Runs handlers one by one, then exits; only a `forceKillable` one has a bound (60 s).',
  registrars: ['registerShutdownConfig'],
  exports: {
    registerShutdownConfig: { steps: [LISTEN_ONCE, ...addEach] },
    shutdown: { form: 'promise', steps: shutdown },
    logger: { object: 'pino#Logger' },
  },
  kinds: {
    Module: {
      extends: 'Listener',
      members: { '#add': { makes: 'Hook', steps: [{ addHook: 'shutdown', fn: 'this', of: 'module', handler: true }] } },
    },
    Listener: sharedListener(TERM_AND_INT, shutdown),
    Hook: { members: { '()': { form: 'promise', steps: [run] } } },
  },
};
