import { expect, it } from 'vitest';
import { project } from '../audit/project.js';

/** Up to release 6 this waits for the connection with no bound. From 7 the call rejects, and nothing waits. */
const MAIN = `import mongoose from 'mongoose';
await mongoose.connect('mongodb://db');
process.on('SIGTERM', () => {
  mongoose.disconnect(() => process.exit(0));
});`;

const RANGE = '>=6.0.0';

const STATED: Record<string, (version: string) => Record<string, string>> = {
  "npm's lock file": (version) => ({
    'package-lock.json': JSON.stringify({ packages: { 'node_modules/mongoose': { version, engines: {} } } }),
  }),
  "npm's lock file, for a workspace with its own copy": (version) => ({
    'package-lock.json': JSON.stringify({
      packages: { 'node_modules/mongoose': { version: '6.1.0' }, 'api/node_modules/mongoose': { version } },
    }),
  }),
  "pnpm's lock file": (version) => ({
    'pnpm-lock.yaml': `importers:
  .:
    dependencies:
      mongoose:
        specifier: 6.1.0
        version: 6.1.0
  api:
    dependencies:
      mongoose:
        specifier: '${RANGE}'
        version: ${version}(socks@2.8.3)
`,
  }),
  "Yarn 1's lock file": (version) => ({
    'yarn.lock': `mongoose@6.1.0:\n  version "6.1.0"\n\n"mongoose@${RANGE}", mongoose@*:\n  version "${version}"\n`,
  }),
  "a later Yarn's lock file": (version) => ({ 'yarn.lock': `"mongoose@npm:${RANGE}":\n  version: ${version}\n` }),
  'the installed package': (version) => ({ 'node_modules/mongoose/package.json': JSON.stringify({ version }) }),
};

async function waitsIn(files: Record<string, string>, range = RANGE): Promise<boolean> {
  const { findings } = await project({
    'package.json': '{}',
    'api/package.json': JSON.stringify({ type: 'module', dependencies: { mongoose: range } }),
    'api/main.js': MAIN,
    ...files,
  }).json();
  return findings.some(({ rule }) => rule === 'require-drain-timeout');
}

it.each(Object.entries(STATED))('takes the release from %s', async (_, stating) => {
  expect(await waitsIn(stating('6.13.0'))).toBe(true);
  expect(await waitsIn(stating('8.4.0'))).toBe(false);
});

it('takes the lowest release in the range where the lock file is out of date or broken', async () => {
  expect(await waitsIn(STATED["npm's lock file"]('6.13.0'), '^8.0.0')).toBe(false);
  expect(await waitsIn({ 'package-lock.json': '{"node_modules/mongoose": {' })).toBe(true);
});
