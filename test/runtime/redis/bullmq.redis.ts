import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';
import { exits, hangs, provePredictions } from '../support/predictions.js';

const UNBOUNDED = ['require-drain-timeout'];

provePredictions(
  [
    {
      name: 'bullmq/bounded',
      clean: exits(0),
      stuck: exits(1, 1500),
      rules: [],
    },
    {
      name: 'bullmq/unbounded',
      clean: exits(0),
      stuck: hangs,
      rules: UNBOUNDED,
    },
    { name: 'bullmq/second-pause', clean: exits(0), stuck: exits(0), rules: ['require-drain'] },
    // A forced close joins a plain one that came first, and hangs with it.
    {
      name: 'bullmq/forced-after-close',
      clean: exits(0),
      stuck: hangs,
      rules: UNBOUNDED,
    },
  ],
  () => ({ REDIS_PORT: String(inject('redisPort')), QUEUE: randomUUID() }),
);
