import { expect, it } from 'vitest';
import { kubernetes, project } from '../audit/project.js';

/** A service with a grace period of 30 s, whose watchdog waits for `budget`. */
function auditWith(startup, budget, files = {}) {
  const main = `import http from 'node:http';
${startup}
const server = http.createServer((request, response) => response.end()).listen(8080);
process.once('SIGTERM', () => {
  setTimeout(() => { console.error('Timed out'); process.exit(1); }, ${budget}).unref();
  server.close(() => process.exit(0));
});`;
  return project({
    'package.json': '{}',
    'src/main.ts': main,
    'deploy.yaml': kubernetes(30, 'src/main.ts'),
    ...files,
  }).json();
}

const withEnv = (value) => ({
  'deploy.yaml': `${kubernetes(30, 'src/main.ts')}          env:\n            - { name: DRAIN_MS, value: '${value}' }\n`,
});

const ZOD = `import { z } from 'zod';
const env = z.object({ DRAIN_MS: z.coerce.number().int().default(45000) }).parse(process.env);`;
const ENVALID = `import { cleanEnv, num } from 'envalid';
const env = cleanEnv(process.env, { DRAIN_MS: num({ default: 45000 }) });`;
const CONVICT = `import convict from 'convict';
const config = convict({ stop: { drain: { format: 'nat', default: 45000, env: 'DRAIN_MS' } } });`;

it.each([
  ['a constant', 'const DRAIN_MS = 45_000;', 'DRAIN_MS'],
  ['arithmetic', 'const SECOND = 1000;', 'Math.min(60, 50 - 5) * SECOND'],
  ['an enum', 'enum Limit { Drain = 45000 }', 'Limit.Drain'],
  ['an import', "import { LIMIT } from './limits.js';", 'LIMIT', { 'src/limits.ts': 'export const LIMIT = 45e3;' }],
  ['a JSON file', "import limits from './limits.json';", 'limits.drain', { 'src/limits.json': '{ "drain": 45000 }' }],
  ['a default parameter', 'const limit = ({ seconds = 45 } = {}) => seconds * 1000;', 'limit()'],
  ['a config object', 'const config = Object.freeze({ ...{ ms: 5 }, ms: 45000 } as const);', 'config.ms'],
  ['?? after a variable', '', 'Number(process.env.DRAIN_MS ?? 45000)'],
  ['|| after Number()', '', 'Number(process.env.DRAIN_MS) || 45000'],
  ['parseInt of a fallback', '', "parseInt(process.env.DRAIN_MS || '45000', 10)"],
  ['a destructured variable', "const { DRAIN_MS = '45000' } = process.env;", '+DRAIN_MS'],
  ["a manifest's env", '', 'Number(process.env.DRAIN_MS ?? 5000)', withEnv(45000)],
  ['ms()', "import ms from 'ms';", "ms('45s')"],
  ['zod', ZOD, 'env.DRAIN_MS'],
  ['envalid', ENVALID, 'env.DRAIN_MS'],
  ['convict', CONVICT, "config.get('stop.drain')"],
])('reads a budget of 45 s through %s', async (_name, startup, budget, files = {}) => {
  const { handlers, findings } = await auditWith(startup, budget, files);
  expect(handlers).toMatchObject([{ worstCaseMs: 45_000 }]);
  expect(findings).toMatchObject([{ rule: 'budget-within-grace' }]);
});

it.each([
  ['a fallback', '', 'Number(process.env.DRAIN_MS ?? 45000)'],
  ['zod', ZOD, 'env.DRAIN_MS'],
  ['envalid', ENVALID, 'env.DRAIN_MS'],
  ['convict', CONVICT, "config.get('stop.drain')"],
])("prefers a manifest's env to the default of %s", async (_name, startup, budget) => {
  const { handlers, findings } = await auditWith(startup, budget, withEnv(20000));
  expect(handlers).toMatchObject([{ worstCaseMs: 20_000 }]);
  expect(findings).toEqual([]);
});

it.each([
  ['leaves out of the worst case a timer that nothing waits for', {}, 0],
  [
    'counts that timer as process 1, which the signal that NestJS sends again does not end',
    { 'deploy.yaml': kubernetes(30, 'src/main.ts') },
    45_000,
  ],
])('%s', async (_, deployment, worstCaseMs) => {
  const { handlers } = await project({
    'package.json': '{}',
    ...deployment,
    'src/main.ts': `import { NestFactory } from '@nestjs/core';
class Notes {
  onModuleDestroy() {
    setTimeout(() => console.log('Forgetting the notes'), 45_000);
  }
}
const app = await NestFactory.create(Notes);
app.enableShutdownHooks();
await app.listen(8080);`,
  }).json();
  expect(handlers).toMatchObject([{ worstCaseMs }, { worstCaseMs }]);
});
