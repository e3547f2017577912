import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { main } from '../../src/audit/main.js';

export const RULE = 'require-drain-timeout';
export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');

/** A service whose only fault is an unbounded wait on line 4. */
export const FAULTY = `import http from 'node:http';
const server = http.createServer((request, response) => response.end()).listen(8080);
process.on('SIGTERM', () => {
  server.close(() => process.exit(0));
});
`;

/** Two handlers whose faults read alike. */
export const FAULTY_TWICE = `${FAULTY}function watchTerminal() {
  process.on('SIGINT', () => {
    process.stdin.pause();
    server.close(() => process.exit(130));
  });
}
watchTerminal();
`;

export const CORRECT = FAULTY.replace(
  '  server.close',
  `  setTimeout(() => {
    console.error('Shutdown timed out');
    process.exit(1);
  }, 10_000).unref();
  server.close`,
);

/** The same fault, on line 2 of a file that the handler's file calls on line 5. */
export const SPLIT = {
  'main.js': `import http from 'node:http';
import { stop } from './stop.js';
const server = http.createServer((request, response) => response.end()).listen(8080);
process.on('SIGTERM', () => {
  stop(server);
});
`,
  'stop.js': `export function stop(server) {
  server.close(() => process.exit(0));
}
`,
};

/** Marks the top of a git work tree. */
export const GIT = { '.git/HEAD': '' };

export function manifest(drain) {
  return JSON.stringify({ type: 'module', drain });
}

export function kubernetes(seconds, entry = 'main.js') {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  template:
    spec:
      terminationGracePeriodSeconds: ${seconds}
      containers:
        - name: api
          image: api
          command: ['node', '${entry}']
`;
}

/** Writes the files into a new folder, which lasts as long as the test. */
export function project(files) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'drain-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const at = (name) => path.join(root, name);

  function write(name, content) {
    mkdirSync(path.dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }

  async function runWith({ cwd = '.', env = {}, columns = undefined }, ...args) {
    const seen = { stdout: '', stderr: '' };
    const stream = (name) => ({ write: (text) => (seen[name] += text) });
    const stdout = { ...stream('stdout'), isTTY: columns !== undefined, columns };
    const status = await main(args, { env, cwd: () => at(cwd), stdout, stderr: stream('stderr') });
    return { status, ...seen };
  }

  const run = (...args) => runWith({}, ...args);

  async function json(...args) {
    const { status, stdout, stderr } = await run('--format', 'json', ...args);
    if (status === 2) throw new Error(stderr);
    return { status, ...JSON.parse(stdout) };
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return { root, at, write, read: (name) => readFileSync(at(name), 'utf8'), run, runWith, json };
}

export function places(findings) {
  return findings.map(({ rule, file, line }) => `${file}:${line} ${rule}`);
}
