import type { Library, Step } from '../library.js';
import { each, exitAsSignalled, READS, RESOLVES, stopAndDrain, TERM_AND_INT, unless } from '../phrases.js';

const shutdown: Step[] = [
  ...stopAndDrain('this.server'),
  exitAsSignalled('Next.js leaves the signal alone if `NEXT_MANUAL_SIG_HANDLE` is set, but then drains no request.'),
];

export const next: Library = {
  name: 'next',
  category: 'server',
  packages: ['next'],
  describes: '16.5.3',
  summary:
    '`next start` drains its server and exits, whatever else is running, unless `NEXT_MANUAL_SIG_HANDLE` is set.',
  exports: { default: { makes: 'NextServer' } },
  command: {
    name: 'next start',
    steps: [
      { start: 'this.server' },
      unless({ truthy: 'env:NEXT_MANUAL_SIG_HANDLE' }, [{ onSignal: TERM_AND_INT, handler: false, steps: shutdown }]),
      { call: 'arg:0', method: 'register' },
    ],
  },
  kinds: {
    Module: { members: { server: { object: 'node:http#Server' } } },
    // A custom server has no listener of Next's.
    NextServer: { members: { prepare: RESOLVES, ...each(['getRequestHandler', 'getUpgradeHandler'], READS) } },
  },
};
