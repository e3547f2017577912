import type { Library, Step } from '../library.js';
import { exitAsSignalled, LISTEN_ONCE, option, sharedListener, TERM_AND_INT } from '../phrases.js';

const runHooks: Step[] = [
  { hooks: 'sync', of: 'module', with: ['unknown'], waits: 'never' },
  { hooks: 'async', of: 'module', order: 'together' },
];

export const exitHook: Library = {
  name: 'exit-hook',
  category: 'lifecycle',
  packages: ['exit-hook'],
  describes: '5.1.0',
  summary: 'Only `asyncExitHook()` is awaited, for at most `wait`; the exit status is the same either way.',
  registrars: ['exit-hook'],
  exports: {
    default: {
      steps: [LISTEN_ONCE, { addHook: 'sync', fn: 'arg:0', of: 'module', handler: true }],
      returns: 'unknown',
    },
    asyncExitHook: {
      makes: 'AsyncHook',
      steps: [LISTEN_ONCE, { addHook: 'async', fn: 'this', of: 'module', handler: true }],
      returns: 'unknown',
    },
    gracefulExit: { steps: [{ detach: [...runHooks, { exit: option('arg:0', 0) }] }] },
  },
  kinds: {
    Module: sharedListener(TERM_AND_INT, [...runHooks, exitAsSignalled()]),
    AsyncHook: {
      members: {
        '()': {
          form: 'promise',
          steps: [
            { within: option('made:1.wait', 'made:1.minimumWait'), steps: [{ call: 'made:0', with: ['unknown'] }] },
          ],
        },
      },
    },
  },
};
