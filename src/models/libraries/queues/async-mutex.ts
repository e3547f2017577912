import type { Library } from '../library.js';
import { aliases, DRAINS, each, NOTHING } from '../phrases.js';

export const asyncMutex: Library = {
  name: 'async-mutex',
  category: 'queue',
  packages: ['async-mutex'],
  describes: '0.5.0',
  summary: '`waitForUnlock()` waits for the holder of the lock, with no bound.',
  exports: each(['Mutex', 'Semaphore'], { makes: 'Mutex' }),
  kinds: {
    Mutex: {
      role: 'queue',
      members: {
        runExclusive: { form: 'promise', steps: [{ call: 'arg:fn', isResult: true }] },
        waitForUnlock: DRAINS,
        ...each(['release', 'cancel'], NOTHING),
      },
    },
    ...aliases('Mutex', ['MutexInterface', 'Semaphore', 'SemaphoreInterface']),
  },
};
