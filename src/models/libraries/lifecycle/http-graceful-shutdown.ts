import type { Library, Step } from '../library.js';
import { isFalse, option, TERM_AND_INT, terminateSockets, unless } from '../phrases.js';

const sequence: Step[] = [
  { call: 'made:1.preShutdown', with: ['signal'] },
  {
    // That release starts its timer only once the server has closed.
    if: { release: '3.1.16' },
    then: terminateSockets('made:0', null),
    else: terminateSockets('made:0', option('made:1.timeout', 30_000)),
  },
  { call: 'made:1.onShutdown', with: ['signal'] },
  { call: 'made:1.finally', waits: 'never' },
];

const onSignal: Step[] = [
  { if: { equals: ['made:1.development', true] }, then: [{ exit: 0 }] },
  { try: sequence, catch: [{ exit: 1 }] },
  unless(isFalse('made:1.forceExit'), [{ exit: 0 }]),
];

export const httpGracefulShutdown: Library = {
  name: 'http-graceful-shutdown',
  category: 'lifecycle',
  packages: ['http-graceful-shutdown'],
  describes: '4.0.0',
  summary: '`timeout` (30 s) covers sockets only; the hooks have no bound, and the deadline also exits 0.',
  registrars: ['http-graceful-shutdown'],
  exports: {
    default: { makes: 'Shutdown', steps: [{ onSignal: option('arg:1.signals', TERM_AND_INT), steps: onSignal }] },
  },
  kinds: { Shutdown: { members: { '()': { form: 'promise', steps: sequence } } } },
};
