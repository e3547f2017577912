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
