import type { Library, Step } from '../library.js';
import { LISTEN_ONCE, sharedListener, text } from '../phrases.js';

const shutdown: Step[] = [
  { try: [{ hooks: 'exit', of: 'module', order: 'together', with: ['signal'] }], catch: [{ exit: 1 }] },
  { hooks: 'last', of: 'module', with: ['signal'], waits: 'never' },
  { exit: 0 },
];

export const prexit: Library = {
  name: 'prexit',
  category: 'lifecycle',
  packages: ['prexit'],
  describes: '2.3.0',
  summary: 'Awaits all hooks together, with no bound, then exits.',
  registrars: ['prexit'],
  exports: {
    default: { steps: [LISTEN_ONCE, { addHook: 'exit', fn: 'arg:fn', of: 'module', handler: true }] },
    last: { steps: [LISTEN_ONCE, { addHook: 'last', fn: 'arg:0', of: 'module', handler: true }] },
  },
  kinds: { Module: sharedListener(text('SIGTERM SIGINT SIGHUP SIGQUIT'), shutdown) },
};
