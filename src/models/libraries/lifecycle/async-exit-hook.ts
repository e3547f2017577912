import type { Library, Step } from '../library.js';
import { each, exitAsSignalled, LISTEN_ONCE, NOTHING, option, sharedListener, text } from '../phrases.js';

const shutdown: Step[] = [
  { within: option('kept:limit', 10_000), steps: [{ hooks: 'exit', of: 'module', order: 'together' }] },
  exitAsSignalled(),
];

// Only a hook that declares a callback is waited for; the promise of an async function is dropped.
const runHook: Step = {
  if: { truthy: 'made:0.length' },
  then: [{ call: 'made:0', waits: 'callback' }],
  else: [{ call: 'made:0', waits: 'never' }],
};

export const asyncExitHook: Library = {
  name: 'async-exit-hook',
  category: 'lifecycle',
  packages: ['async-exit-hook'],
  describes: '2.0.1',
  summary: 'Waits up to 10 s for hooks that take a callback, and not at all for an async function.',
  registrars: ['async-exit-hook'],
  exports: {
    default: {
      makes: 'Hook',
      steps: [LISTEN_ONCE, { addHook: 'exit', fn: 'this', of: 'module', handler: true }],
      returns: 'unknown',
    },
    forceExitTimeout: { steps: [{ call: 'module', method: '#setLimit', with: ['arg:0'], waits: 'never' }] },
    ...each(['uncaughtExceptionHandler', 'unhandledRejectionHandler'], NOTHING),
  },
  kinds: {
    Module: { extends: 'Listener', members: { '#setLimit': { keeps: { limit: 'arg:0' } } } },
    Listener: sharedListener(text('SIGTERM SIGINT SIGHUP'), shutdown),
    Hook: { members: { '()': { form: 'promise', steps: [runHook] } } },
  },
};
