import { expect, it } from 'vitest';
import { FAULTY, project, RULE, SPLIT } from '../audit/project.js';
import { eslintIn, messagesOf } from './lint.js';

const SERVER =
  "import http from 'node:http';\nhttp.createServer((request, response) => response.end()).listen(8080);\n";

async function reportsIn(root) {
  const results = await eslintIn(root).lintFiles('.');
  return results.flatMap(({ filePath, messages }) =>
    messages.map(({ line, ruleId }) => `${filePath.slice(root.length + 1)}:${line} ${ruleId}`),
  );
}

it('reports a missing handler in the entry file', async () => {
  const manifest = JSON.stringify({ type: 'module', scripts: { start: 'node main.js' } });
  const { root } = project({ 'package.json': manifest, 'main.js': "import './server.js';\n", 'server.js': SERVER });
  expect(await reportsIn(root)).toEqual(['main.js:1 drain/handle-stop-signal']);
});

it('sees a handler that is typed into an entry file before it is saved', async () => {
  const { root } = project({ 'package.json': '{ "scripts": { "start": "node main.js" } }', 'main.js': SERVER });
  const rulesIn = async (text) => (await messagesOf(eslintIn(root), 'main.js', text)).map(({ ruleId }) => ruleId);
  expect(await rulesIn(SERVER)).toEqual(['drain/handle-stop-signal']);
  expect(await rulesIn(FAULTY)).toEqual([`drain/${RULE}`]);
});

it('passes over a tool, unless it is run in its folder', async () => {
  const { root, at } = project({ 'examples/a/main.js': FAULTY });
  expect(await reportsIn(root)).toEqual([]);
  expect(await reportsIn(at('examples/a'))).toEqual([`main.js:4 drain/${RULE}`]);
});

it('honours the baseline, and still shows what is new', async () => {
  const { root, run, write } = project(SPLIT);
  await run('--update-baseline');
  write('new.js', FAULTY);
  expect(await reportsIn(root)).toEqual([`new.js:4 drain/${RULE}`]);
});

it('shows one fault at a call, and the others behind it in their own file', async () => {
  const stop = `export function stop(server) {
  server.close(() => process.exit(0));
  console.log('Shutdown complete');
}
`;
  const { root } = project({ ...SPLIT, 'stop.js': stop });
  expect(await reportsIn(root)).toEqual([`main.js:5 drain/${RULE}`, 'stop.js:3 drain/no-false-success']);
});
