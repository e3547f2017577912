import type { Library, Step } from '../library.js';
import { CHAINS, CLOSES, each, NOTHING, RESOLVES, TERM_AND_INT, unless } from '../phrases.js';

const listen: Step = {
  onSignal: TERM_AND_INT,
  handler: 'incidental',
  once: true,
  // It looks for other listeners only after its exit hooks, when those that were added with `once` are gone.
  steps: [
    { await: null },
    unless({ heardByOthers: true }, [
      { exit: 'unknown', remark: 'Before Prisma 5 the client exits unless a listener was added with `process.on`.' },
    ]),
  ],
};

export const prisma: Library = {
  name: '@prisma/client',
  category: 'resource',
  packages: ['@prisma/client'],
  describes: '7.9.1',
  summary: '`$disconnect()` has no bound and cancels open transactions; a later query reopens the pool.',
  generates: ['PrismaClient'],
  exports: { PrismaClient: { makes: 'PrismaClient', steps: [{ if: { version: '<5' }, then: [listen] }] } },
  kinds: {
    PrismaClient: {
      role: 'resource',
      members: { $connect: RESOLVES, $disconnect: CLOSES, $extends: CHAINS, ...each(['$on', '$use'], NOTHING) },
    },
  },
};
