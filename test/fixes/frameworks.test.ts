// Edits in the idiom of a framework, as `--fix-suggestions` makes them.
import { describe, expect, it } from 'vitest';
import { cured, expectCure, GUARDED, ROUTED } from './cure.js';
import { onTerm, watchdog } from './lint.js';

it.each([
  ['Fastify', "import Fastify from 'fastify';\nconst app = Fastify();\nawait app.listen({ port: 8080 });\n", 'close'],
  ['hapi', "import Hapi from '@hapi/hapi';\nconst app = Hapi.server({ port: 8080 });\nawait app.start();\n", 'stop'],
])("drains the server of %s by the framework's own call", (_, start, stop) =>
  expectCure('require-drain', {
    'main.ts': start + onTerm(`${GUARDED}«|await app.${stop}();\n  »process.exit(0);`),
  }),
);

it('waits for the load balancer in the hook that Terminus runs first', () =>
  expectCure('wait-for-load-balancer', {
    ...ROUTED,
    'main.js': `import http from 'node:http';
import { createTerminus } from '@godaddy/terminus';

«|// The load balancer goes on sending requests for a few seconds after the stop signal.
const LOAD_BALANCER_DELAY_MS = 5000;

»const server = http.createServer((request, response) => response.end()).listen(8080);
${onTerm(watchdog(25000), '()')}createTerminus(server, {
  «|beforeShutdown: () => new Promise((resolve) => setTimeout(resolve, LOAD_BALANCER_DELAY_MS)),
  »timeout: 10000,
});
`,
  }));

describe('a job that NestJS schedules', () => {
  const application = (body) => `import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Cron, ScheduleModule } from '@nestjs/schedule';

@Injectable()
class Billing {
  @Cron('0 * * * *')
  async charge() {
    ${body}
  }
}

@Module({ imports: [ScheduleModule.forRoot()], providers: [Billing] })
class App {}

const app = await NestFactory.create(App);
${onTerm(watchdog(8000), '()')}app.enableShutdownHooks();
await app.listen(8080);
`;
  const POST = "fetch('http://bills', { method: 'POST' })";
  const HOOK = /\n\n {2}async \w+ApplicationShutdown\(\): Promise<void> \{\n {4}await drainWork\(\);\n {2}\}\n\}/;

  it.each([
    ['its one call', `await ${POST};`, `await trackWork(${POST});`],
    ['a call that it lets go', `void ${POST};`, `void trackWork(${POST});`],
    [
      'a method that takes over its body',
      `await ${POST};\n    console.log('charged');`,
      `return await trackWork(this.runCharge());\n  }\n\n  private async runCharge() {\n    await ${POST};`,
    ],
  ])('is tracked by %s, and awaited in a hook', async (_, body, tracked) => {
    const result = await cured('await-background-work', application(body), 'main.ts');
    expect(result).toContain(`async charge() {\n    ${tracked}`);
    expect(result).toMatch(HOOK);
  });
});

it.each([
  ['await channel.consume(«)»;', 'onStop(() => channel.cancel(consumer.consumerTag));'],
  ['channel.consume(«)»;', 'onStop(async () => channel.cancel((await consumer).consumerTag));'],
  ['const { consumerTag: tag } = await channel.consume(«)»;', 'onStop(() => channel.cancel(tag));'],
])('cancels an AMQP consumer, and waits for its handler: %s', async (start, stop) => {
  const handler = `'mail', async (message) => {\n  await fetch('http://mail', { method: 'POST' });\n  channel.ack(message);\n})`;
  const text = await cured(
    'require-drain',
    `import amqp from 'amqplib';
const connection = await amqp.connect('amqp://queue');
const channel = await connection.createChannel();
${start.replace('«)»', handler)}
process.on('SIGTERM', async () => {
  await connection.close();
  process.exit(0);
});
`,
  );
  expect(text).toContain(stop);
  expect(text).toContain("channel.consume('mail', tracked(async (message) => {");
  expect(text).toContain('await drainWork();\n  await connection.close();');
});
