import type { Library } from '../library.js';
import { each, READS, RESOLVES } from '../phrases.js';

export const next: Library = {
  name: 'next',
  category: 'server',
  packages: ['next'],
  describes: 'release not recorded',
  summary:
    "A custom server's shutdown is the project's own. `next start` and the standalone server drain and exit by themselves.",
  exports: { default: { makes: 'NextServer' } },
  kinds: { NextServer: { members: { prepare: RESOLVES, ...each(['getRequestHandler', 'getUpgradeHandler'], READS) } } },
};
