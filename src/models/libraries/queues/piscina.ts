import type { Library } from '../library.js';
import { drainOrCut, each, option } from '../phrases.js';

export const piscina: Library = {
  name: 'piscina',
  category: 'queue',
  packages: ['piscina'],
  describes: '5.4.0',
  summary: '`close()` drains for `closeTimeout` (30 s); `destroy()` ends the threads at once.',
  exports: each(['default', 'Piscina'], { makes: 'Piscina' }),
  kinds: {
    Piscina: {
      role: 'queue',
      members: {
        run: { form: 'promise', steps: [{ enqueue: 'this' }, { await: 'unknown' }], returns: 'unknown' },
        close: { form: 'promise', steps: drainOrCut('this', option('made:0.closeTimeout', 30_000)) },
        destroy: { form: 'promise', steps: [{ stop: 'this' }, { cut: 'this' }] },
        queueSize: { gauge: true },
      },
    },
  },
};
