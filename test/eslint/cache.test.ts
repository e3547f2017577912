import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { GIT, kubernetes, manifest, project } from '../audit/project.js';
import { IMAGE, onTerm, SERVER, watchdog } from '../fixes/lint.js';

const CHECKOUT = path.resolve(import.meta.dirname, '../..');
const IMPORTS = "import { defineConfig } from 'eslint/config';\nimport drain from 'eslint-plugin-drain';\n";
const configOf = (configs) => ({ 'eslint.config.js': `${IMPORTS}export default ${configs};` });
const PRESET = configOf('[drain.configs.recommended]');
const OWN_LIST = "{ plugins: { drain }, rules: { 'drain/await-drain': 2, 'drain/budget-within-grace': 2 } }";

const stop = (ms = 8000, wait = 'new Promise((resolve) => server.close(resolve))') =>
  `export const LIMIT = ${ms};\nexport const stop = (server) => ${wait};\n`;
const DROPS_WAIT = stop(8000, '{ server.close(); }');

/** A correct service, linted by the real command. `linted` names the files that did not come from the cache. */
function service(files) {
  const { root, at, write } = project({
    ...GIT,
    'package.json': manifest({}),
    'app/main.js': `import { LIMIT, stop } from './stop.js';\n${SERVER}${onTerm(`${watchdog('LIMIT')}\n  await stop(server);\n  process.exit(0);`)}`,
    'app/stop.js': stop(),
    'other/idle.js': 'export const idle = 1;\n',
    ...files,
  });
  mkdirSync(at('node_modules'));
  symlinkSync(CHECKOUT, at('node_modules/eslint-plugin-drain'));
  symlinkSync(path.join(CHECKOUT, 'node_modules/eslint'), at('node_modules/eslint'));

  function lint(args = ['--cache', '.'], cwd = '.') {
    const command = [at('node_modules/eslint/bin/eslint.js'), '--format', 'json', ...args];
    const env = { ...process.env, DEBUG: 'eslint:*' };
    const { stdout, stderr } = spawnSync(process.execPath, command, { cwd: at(cwd), env, encoding: 'utf8' });
    expect(stdout, stderr).toMatch(/^\[/);
    return {
      rules: JSON.parse(stdout).flatMap(({ messages }) => messages.map(({ ruleId }) => ruleId)),
      linted: [...stderr.matchAll(/Linting code for (\S+)/g)].map(([, file]) => path.relative(root, file)).sort(),
    };
  }
  return { lint, write, root };
}

describe('eslint --cache', { timeout: 120_000 }, () => {
  it.each([
    ['a preset', PRESET],
    ['`extends`', configOf("defineConfig({ plugins: { drain }, extends: ['drain/recommended'] })")],
    ['CommonJS', { 'eslint.config.cjs': "module.exports = [require('eslint-plugin-drain').configs.recommended];" }],
    ['a list of rules and no preset', configOf(`[${OWN_LIST}]`)],
  ])('sees an imported file turn faulty, under %s', (_, config) => {
    const { lint, write } = service(config);
    expect(lint().rules).toEqual([]);
    write('app/stop.js', DROPS_WAIT);
    expect(lint().rules).toEqual(['drain/await-drain']);
  });

  it.each([
    ['with --concurrency', ['--cache', '--concurrency', '2', '.'], '.'],
    ['from a folder beside it', ['--cache', '../app'], 'other'],
  ])('sees a fault go, %s', (_, args, cwd) => {
    const { lint, write } = service({ ...PRESET, 'app/stop.js': DROPS_WAIT });
    expect(lint(args, cwd).rules).toEqual(['drain/await-drain']);
    write('app/stop.js', stop());
    expect(lint(args, cwd).rules).toEqual([]);
  });

  it.each([
    ['a deployment file', { ...PRESET, ...IMAGE }, 'api.yaml', kubernetes(5, 'app/main.js')],
    ["package.json's settings", PRESET, 'package.json', manifest({ grace: '5s' })],
    [
      "a limit that only the config's settings make too long",
      configOf("[{ settings: { drain: { grace: '10s' } } }, drain.configs.recommended]"),
      'app/stop.js',
      stop(20_000),
    ],
    [
      'such a limit with no preset',
      configOf(`[${OWN_LIST}, { settings: { drain: { grace: '10s' } } }]`),
      'app/stop.js',
      stop(20_000),
    ],
  ])('sees a change in %s', (_, files, file, text) => {
    const { lint, write } = service(files);
    expect(lint().rules).toEqual([]);
    write(file, text);
    expect(lint().rules).toEqual(['drain/budget-within-grace']);
  });

  it.each([
    ['git ignores', { ...PRESET, '.gitignore': 'app/main.js', 'app/start.js': "import './main.js';\n" }],
    [
      "only the config's settings show",
      {
        ...configOf("[drain.configs.recommended, { settings: { drain: { registrars: ['onStop'] } } }]"),
        'app/main.js': `import { onStop } from 'acme';\nimport { stop } from './stop.js';\n${SERVER}
          onStop(async () => { ${watchdog(8000)}\n await stop(server); process.exit(0); });`,
      },
    ],
  ])('sees a change behind a handler that %s', (_, files) => {
    const { lint, write } = service(files);
    expect(lint().rules).toEqual([]);
    write('app/stop.js', DROPS_WAIT);
    expect(lint().rules).toEqual(['drain/await-drain']);
  });

  it.each([
    ['another project', () => project({ 'package.json': '{}' }).root],
    ['no project', () => path.parse(CHECKOUT).root],
  ])('sees a fault through the API, called from %s', (_, elsewhere) => {
    const { root } = service(PRESET);
    const script = `const { ESLint } = require(${JSON.stringify(`${root}/node_modules/eslint`)});
      const cwd = ${JSON.stringify(root)};
      const errors = async () => (await new ESLint({ cwd, cache: true }).lintFiles('app/main.js'))[0].errorCount;
      (async () => {
        const before = [await errors(), await errors()];
        require('node:fs').writeFileSync(cwd + '/app/stop.js', ${JSON.stringify(DROPS_WAIT)});
        console.log(...before, await errors());
      })();`;
    const env = { ...process.env, FORCE_COLOR: '0' };
    const { stdout, stderr } = spawnSync(process.execPath, ['-e', script], { cwd: elsewhere(), env, encoding: 'utf8' });
    expect(stdout, stderr).toBe('0 0 1\n');
  });

  it('lints only the edited file when no finding changes', () => {
    const { lint, write } = service({
      ...PRESET,
      'app/stop.js': stop(60_000),
      'package.json': manifest({ grace: '5s' }),
    });
    const found = ['drain/budget-within-grace'];
    expect(lint().rules).toEqual(found);
    write('app/stop.js', `// Stops the server.\n${stop(60_000)}`);
    expect(lint()).toEqual({ rules: found, linted: ['app/stop.js'] });
  });

  it('costs a run without the flag nothing, even if another plugin turns the settings into JSON', () => {
    const { lint } = service(
      configOf(`[drain.configs.recommended, {
        settings: { drain: { grace: '10s' } },
        plugins: { spy: { rules: { json: { create: (context) => ({ Program(node) {
          const isParserLoaded = Object.keys(process.getBuiltinModule('module')._cache).some((file) => file.includes('ts-morph'));
          if (JSON.stringify(context.settings).includes('digest') || isParserLoaded) context.report({ node, message: 'paid' });
        } }) } } } },
        rules: { 'spy/json': 2 },
      }]`),
    );
    expect(lint(['other']).rules).toEqual([]);
    expect(lint(['--cache', 'other']).rules).toEqual(['spy/json']);
  });
});
