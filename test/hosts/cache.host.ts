import { describe, expect, inject, it } from 'vitest';
import { IMPORTS, useHost } from './host.js';

const leave = (ms) =>
  `export function leave(server) {\n  setTimeout(() => process.exit(1), ${ms}).unref();\n  server.close(() => process.exit(0));\n}`;
const MAIN = `import { leave } from './leave.js';
import http from 'node:http';
const server = http.createServer((request, response) => response.end()).listen(8080);
process.once('SIGTERM', () => leave(server));`;
const SETTINGS = "settings: { drain: { grace: '10s' } }";

describe.each(['eslint@9.22.0', 'eslint@10'])('%s --cache', (eslint) => {
  const host = useHost(() => [inject('tarball'), eslint]);

  it.each([
    ['a preset', `drain.configs.recommended, { ${SETTINGS}, rules: { 'drain/report-abandoned-work': 0 } }`],
    ['no preset', `{ plugins: { drain }, ${SETTINGS}, rules: { 'drain/budget-within-grace': 2 } }`],
  ])('sees an imported file turn faulty, with %s', (_, configs) => {
    const args = ['cached', '--cache', '--cache-location', 'node_modules/.cache/eslint'];
    host.add({
      'eslint.config.mjs': `${IMPORTS}export default defineConfig(${configs});`,
      'cached/main.js': MAIN,
      'cached/leave.js': leave(5000),
    });
    expect(host.lint(...args)).toEqual([]);
    host.add({ 'cached/leave.js': leave(50_000) });
    expect(host.lint(...args)).toEqual(['cached/main.js:4 drain/budget-within-grace']);
  });
});
