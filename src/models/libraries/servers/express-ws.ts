import type { Library } from '../library.js';

export const expressWs: Library = {
  name: 'express-ws',
  category: 'server',
  packages: ['express-ws'],
  describes: '5.0.2',
  summary: 'The clients of an `app.ws()` route hold the HTTP server open until the code ends them.',
  exports: { default: { makes: 'Instance' } },
  kinds: { Instance: { members: { app: { value: 'made:0' } } } },
};
