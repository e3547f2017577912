import { exits, hangs, provePredictions } from './support/predictions.js';

const UNBOUNDED = ['require-drain-timeout'];
const KILLED_BY_SIGTERM = 143;

provePredictions([
  {
    name: 'express/bounded',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: [],
  },
  {
    name: 'express/unbounded',
    clean: exits(0),
    stuck: hangs,
    rules: UNBOUNDED,
  },

  {
    name: 'fastify/bounded',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: [],
  },
  {
    name: 'fastify/unbounded',
    clean: exits(0),
    stuck: hangs,
    rules: UNBOUNDED,
  },

  { name: 'ws/bounded', clean: exits(0), stuck: exits(1, 1500), rules: [] },
  { name: 'ws/unbounded', clean: exits(0), stuck: hangs, rules: UNBOUNDED },
  {
    name: 'ws/clients-left-open',
    client: 'webSocket',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: ['close-streams-first'],
  },
  {
    name: 'ws/spared-by-close-all-connections',
    client: 'webSocket',
    clean: exits(0),
    stuck: hangs,
    rules: ['close-streams-first', ...UNBOUNDED],
  },

  {
    name: 'socket.io/other-namespace',
    client: 'chatNamespace',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: ['close-streams-first'],
  },

  { name: 'hapi/bounded', clean: exits(0), stuck: exits(0, 1500), rules: [] },
  { name: 'hapi/extension-of-plugin', clean: exits(0), stuck: exits(1, 1500), rules: ['stop-intake-first'] },

  { name: 'signal-exit/before-listener', clean: exits(0), stuck: exits(1, 1500), rules: [] },
  {
    name: 'signal-exit/after-once-listener',
    clean: exits(KILLED_BY_SIGTERM),
    stuck: exits(KILLED_BY_SIGTERM),
    rules: ['no-competing-exit'],
  },

  {
    name: 'nestjs/bounded',
    clean: exits(KILLED_BY_SIGTERM),
    stuck: exits(1, 1500),
    rules: [],
  },
  {
    name: 'nestjs/unbounded',
    clean: exits(KILLED_BY_SIGTERM),
    stuck: hangs,
    rules: UNBOUNDED,
  },

  {
    name: 'close-with-grace/bounded',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: [],
  },
  {
    name: 'close-with-grace/unbounded',
    clean: exits(0),
    stuck: hangs,
    rules: UNBOUNDED,
  },
  { name: 'close-with-grace/plain-function', clean: exits(0), stuck: exits(1, 1500), rules: [] },
  { name: 'close-with-grace/async-with-done', clean: exits(0), stuck: exits(0), rules: ['await-drain'] },

  { name: 'terminus/heard-again', clean: exits(7), stuck: exits(7, 1500), rules: [] },
  {
    name: 'terminus/bounded',
    clean: exits(KILLED_BY_SIGTERM),
    stuck: exits(KILLED_BY_SIGTERM, 1500),
    rules: [],
  },
  {
    name: 'terminus/unbounded',
    clean: exits(0),
    stuck: hangs,
    rules: UNBOUNDED,
  },

  {
    name: 'p-queue/bounded',
    clean: exits(0),
    stuck: exits(1, 1500),
    rules: [],
  },
  {
    name: 'p-queue/unbounded',
    clean: exits(0),
    stuck: hangs,
    rules: UNBOUNDED,
  },
]);
