import { expect, it } from 'vitest';
import { project } from '../audit/project.js';

/** Enough files with effects that start-up stops following calls before it reaches the rest. */
const PARTS = Array.from({ length: 110 }, (_, index) => `part${index}.js`);

it('makes a call that a large start-up skipped, once the shutdown needs its result', async () => {
  const { findings } = await project({
    ...Object.fromEntries(PARTS.map((name) => [name, 'globalThis.count = 1;'])),
    'package.json': '{}',
    'outbox.js': `import { broker } from '@company/broker';
class Outbox {
  async stop() {
    await broker.flush();
  }
}
export const outbox = new Outbox();`,
    'main.js': `${PARTS.map((name) => `import './${name}';`).join('\n')}
import { outbox } from './outbox.js';
export const parts = [outbox];
parts.push(outbox);
process.once('SIGTERM', async () => {
  await outbox.stop();
  process.exit(0);
});`,
  }).json();
  expect(findings).toMatchObject([{ rule: 'require-drain-timeout', file: 'outbox.js', line: 4 }]);
});

it('lists the hook of a provider that the application never loads as a gap', async () => {
  const { findings, gaps } = await project({
    'package.json': '{}',
    'main.ts': `import { NestFactory } from '@nestjs/core';
const app = await NestFactory.createApplicationContext(class {});
app.enableShutdownHooks();`,
    'store.ts': `import { Injectable } from '@nestjs/common';
import { pool } from '@company/pool';
@Injectable()
export class Store {
  async onModuleDestroy() {
    await pool.end();
  }
}`,
  }).json();
  expect(findings).toEqual([]);
  expect(gaps).toMatchObject([
    { file: 'main.ts' },
    { file: 'store.ts', line: 5, reason: expect.stringContaining('No signal') },
  ]);
});

it('quotes a call by its names when a cast would hide them', async () => {
  const { findings } = await project({
    'main.ts': `import { orm } from '@company/orm';
process.once('SIGTERM', async () => {
  await (orm as unknown as { driver: { connection: { end(): Promise<void> } } }).driver.connection.end();
});`,
  }).json();
  expect(findings[0].message).toContain('`orm.driver.connection.end(…)`');
});
