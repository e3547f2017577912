import type { Library } from '../library.js';
import { CHAINS, CLOSES, each, NOTHING, RESOLVES } from '../phrases.js';

export const prisma: Library = {
  name: '@prisma/client',
  category: 'resource',
  packages: ['@prisma/client'],
  describes: '7.9.1',
  summary: '`$disconnect()` has no bound and cancels open transactions; a later query reopens the pool.',
  exports: { PrismaClient: { makes: 'PrismaClient' } },
  kinds: {
    PrismaClient: {
      role: 'resource',
      members: { $connect: RESOLVES, $disconnect: CLOSES, $extends: CHAINS, ...each(['$on', '$use'], NOTHING) },
    },
  },
};
