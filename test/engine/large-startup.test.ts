import { expect, it } from 'vitest';
import { LIMITS } from '../../src/shutdown/limits.js';
import { project } from '../audit/project.js';

it('keeps a hook that is registered after start-up has loaded all the files that it may', async () => {
  const routes = Array.from({ length: LIMITS.startupFiles }, (_, index) => `route${index}`);
  const { findings } = await project({
    'package.json': '{}',
    ...Object.fromEntries(routes.map((name) => [`${name}.js`, `export function ${name}() {}`])),
    'hooks.js': `export function createHooks() {
  const hooks = [];
  return { register: (hook) => hooks.push(hook), run: () => Promise.all(hooks.map((hook) => hook())) };
}`,
    'main.js': `import http from 'node:http';
import { createHooks } from './hooks.js';
${routes.map((name) => `import { ${name} } from './${name}.js';`).join('\n')}
const hooks = createHooks();
${routes.map((name) => `${name}();`).join('\n')}
const server = http.createServer((request, response) => response.end()).listen(8080);
hooks.register(() => new Promise((resolve) => server.close(resolve)));
process.once('SIGTERM', async () => {
  await hooks.run();
  process.exit(0);
});`,
  }).json();
  expect(findings).toMatchObject([{ rule: 'require-drain-timeout' }]);
});
