import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';

const helper = (name) => `export function ${name}(close) {
  process.once('SIGTERM', async () => {
    setTimeout(() => { console.error('timed out'); process.exit(1); }, 8000).unref();
    await close();
    process.exit(0);
  });
}
`;
const WAITS = '() => new Promise((resolve) => server.close(resolve))';
const CUTS = '() => { server.close(); }';

function service(body, from = '@acme/lifecycle') {
  return `import { createServer } from 'node:http';
import { onStop, onHalt } from '${from}';
const server = createServer((request, response) => response.end()).listen(3000);
${body};
`;
}

function app(name, body, { deployed = true } = {}) {
  return {
    [`apps/${name}/package.json`]: JSON.stringify({ name, type: 'module', scripts: { start: 'node main.js' } }),
    [`apps/${name}/main.js`]: service(body),
    ...(deployed && { [`apps/${name}/Dockerfile`]: 'FROM node:22-slim\nCOPY . .\nCMD ["node", "main.js"]\n' }),
  };
}

const WORKSPACE = {
  'package.json': '{ "workspaces": ["apps/*", "packages/*"] }',
  'packages/lifecycle/package.json': '{ "name": "@acme/lifecycle", "type": "module", "main": "index.js" }',
  'packages/lifecycle/index.js': helper('onStop') + helper('onHalt'),
};

async function faultyFiles(files, ...args) {
  const { findings } = await project({ ...WORKSPACE, ...files }).json(...args);
  return findings.filter(({ rule }) => rule === 'await-drain').map(({ file }) => file);
}

describe('a handler that several programs share', () => {
  it.each([true, false])('is checked in every one of them (deployed: %s)', async (deployed) => {
    const names = [...'abcdefgh'];
    const files = Object.assign({}, ...names.map((name) => app(name, `onStop(${CUTS})`, { deployed })));
    expect(await faultyFiles(files)).toEqual(names.map((name) => `apps/${name}/main.js`));
  });

  it('is checked in a program that skips the handlers above it in its file', async () => {
    const files = { ...app('a', `onStop(${WAITS}); onHalt(${WAITS})`), ...app('b', `onHalt(${CUTS})`) };
    expect(await faultyFiles(files)).toContain('apps/b/main.js');
  });
});
