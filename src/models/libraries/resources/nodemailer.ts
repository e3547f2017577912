import type { Library } from '../library.js';
import { NOTHING } from '../phrases.js';

export const nodemailer: Library = {
  name: 'nodemailer',
  category: 'resource',
  packages: ['nodemailer'],
  describes: '11.4.3',
  summary: '`close()` is synchronous.',
  exports: { createTransport: { makes: 'Transporter' } },
  kinds: { Transporter: { members: { close: NOTHING } } },
};
