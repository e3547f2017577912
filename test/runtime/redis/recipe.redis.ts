import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import { describe, inject } from 'vitest';
import { proveRecipe } from '../../docs/recipe.js';

describe('the bullmq recipe', () => {
  proveRecipe('bullmq', async () => {
    const url = `redis://127.0.0.1:${inject('redisPort')}`;
    const queue = new Queue(randomUUID(), { connection: { url } });
    // The second job must be left in the queue.
    await queue.addBulk([{ name: 'first' }, { name: 'second' }]);
    await queue.close();
    return { REDIS_URL: url, QUEUE: queue.name };
  });
});
