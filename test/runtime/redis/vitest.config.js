import { defineConfig } from 'vitest/config';
import base from '../../../vitest.config.js';

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/runtime/redis/*.redis.ts'],
    globalSetup: 'test/runtime/redis/server.ts',
  },
});
