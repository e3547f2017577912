import type { Library, Ref, Step } from '../library.js';
import { option, terminateSockets, text } from '../phrases.js';

const shutdown: Step[] = [
  {
    try: [
      { call: 'arg:1.beforeShutdown' },
      ...terminateSockets('arg:0', option('arg:1.timeout', 1000)),
      { call: option('arg:1.onSignal', 'arg:1.onSigterm') },
      { call: 'arg:1.onShutdown' },
    ],
    catch: [{ exit: 1 }],
  },
  { if: { truthy: 'arg:1.useExit0' }, then: [{ exit: 0 }], else: [{ reraise: true }] },
];

const signals: Ref = { list: [option('arg:1.signal', text('SIGTERM')), option('arg:1.signals', { list: [] })] };

export const terminus: Library = {
  name: '@godaddy/terminus',
  category: 'lifecycle',
  packages: ['@godaddy/terminus'],
  describes: '4.12.1',
  summary:
    '`timeout` (1 s) covers sockets only; the hooks have no bound, and `beforeShutdown` runs with the port open.',
  registrars: ['createTerminus'],
  exports: { createTerminus: { steps: [{ onSignal: signals, steps: shutdown }], returns: 'arg:0' } },
};
