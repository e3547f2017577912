import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/*.host.ts'],
    globalSetup: 'test/hosts/pack.ts',
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
});
