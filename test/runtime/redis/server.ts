// Starts a Redis of the tests' own, which keeps nothing on disk, and stops it afterwards.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    redisPort: number;
  }
}

/** Redis reads port 0 as "do not listen", so it cannot pick one itself. */
async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export default async function startRedis(project: TestProject) {
  const port = await freePort();
  const redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], { cwd: tmpdir() });
  await new Promise<void>((resolve, reject) => {
    let log = '';
    redis.stdout.on('data', (text) => {
      log += text;
      if (log.includes('Ready to accept connections')) resolve();
    });
    redis.on('error', (cause) => reject(new Error('These tests need redis-server on the PATH.', { cause })));
    redis.on('close', () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
  project.provide('redisPort', port);

  return async () => {
    if (redis.kill()) await once(redis, 'close');
  };
}
