import type { Library } from '../library.js';
import { CLOSES_AT_ONCE, NOTHING } from '../phrases.js';

export const nodemailer: Library = {
  name: 'nodemailer',
  category: 'resource',
  packages: ['nodemailer'],
  describes: '11.4.3',
  summary: '`close()` is synchronous. With `pool: true` it rejects the mails that are still queued.',
  exports: { createTransport: [{ when: { truthy: 'arg:0.pool' }, makes: 'Pool' }, { makes: 'Transporter' }] },
  kinds: {
    Transporter: { members: { close: NOTHING } },
    Pool: { role: 'resource', members: { close: CLOSES_AT_ONCE } },
  },
};
