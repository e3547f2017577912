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

describe('the programs of a shared handler', () => {
  const inApps = (...names) => names.map((name) => `apps/${name}/main.js`);

  it('include one that only a start script runs, beside one that is deployed', async () => {
    const files = { ...app('a', `onStop(${WAITS})`), ...app('b', `onStop(${CUTS})`, { deployed: false }) };
    expect(await faultyFiles(files)).toEqual(inApps('b'));
  });

  it('include one that nothing is seen to start, if it has intake', async () => {
    const files = { ...app('a', `onStop(${WAITS})`), 'apps/a/jobs/mail/relay.js': service(`onStop(${CUTS})`) };
    expect(await faultyFiles(files)).toEqual(['apps/a/jobs/mail/relay.js']);
  });

  it('include one in another package, when the handler belongs to a service', async () => {
    const files = {
      ...app('a', ''),
      ...app('b', ''),
      'apps/a/stop.js': helper('onStop'),
      'apps/a/main.js': service(`onStop(${WAITS})`, './stop.js'),
      'apps/b/main.js': service(`onStop(${CUTS})`, '../a/stop.js'),
    };
    expect(await faultyFiles(files)).toEqual(inApps('b'));
  });

  it('include all of many that start-up has to be steered through', async () => {
    const names = [...'abcdefghijklmn'];
    const body = `if (process.env.GRACEFUL === 'true') onStop(${CUTS})`;
    expect(await faultyFiles(Object.assign({}, ...names.map((name) => app(name, body))))).toEqual(inApps(...names));
  });

  it('each have their own grace period', async () => {
    const { findings } = await project({
      ...WORKSPACE,
      ...app('a', `onStop(${WAITS})`),
      'apps/a/package.json': JSON.stringify({ type: 'module', drain: { grace: '5s' } }),
    }).json();
    expect(findings.map(({ rule }) => rule)).toEqual(['budget-within-grace']);
  });
});

describe('the path of one service', () => {
  const FILES = { ...app('a', `onStop(${WAITS})`), ...app('b', `onStop(${CUTS})`), ...app('c', `onStop(${CUTS})`) };

  it.each(['apps/b', 'apps/b/main.js'])('is checked with the handlers of other packages: %s', async (path) => {
    expect(await faultyFiles(FILES, path)).toEqual([expect.stringMatching(/^(apps\/b\/)?main\.js$/)]);
  });

  it('is not blamed for other services, or for handlers that it does not use', async () => {
    const { status, findings, gaps, handlers } = await project({ ...WORKSPACE, ...FILES }).json('apps/a');
    expect({ status, findings, gaps }).toEqual({ status: 0, findings: [], gaps: [] });
    expect(handlers).toMatchObject([{ entry: 'main.js' }]);
  });

  it('does not depend on the settings of other services', async () => {
    const files = { ...FILES, 'apps/c/package.json': '{ "drain": { "grace": 5 } }' };
    expect(await faultyFiles(files, 'apps/b')).toEqual(['main.js']);
  });
});
