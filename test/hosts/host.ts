// A user's project outside the checkout: the example service, with the package installed from the outside.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

export const CHECKOUT = path.resolve(import.meta.dirname, '../..');

/** ESLint reports the example's fault at the call that leads to it, and the audit at the fault itself. */
export const LINTED = ['src/main.js:9 drain/require-drain-timeout'];
export const AUDITED = ['src/jobs.js:13 require-drain-timeout'];

export const IMPORTS = `import { defineConfig } from 'eslint/config';\nimport drain from 'eslint-plugin-drain';\n`;
export const PRESET = `${IMPORTS}export default defineConfig(drain.configs.recommended);`;

/** What `npm run` and vitest add would let a host find the checkout's own tools. */
export const ENV = {
  ...process.env,
  NODE_PATH: undefined,
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.startsWith(CHECKOUT))
    .join(path.delimiter),
};

export function useHost(packages: () => string[]) {
  // Every host has spaces in its path.
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'drain host ')));
  const at = (file: string) => path.join(folder, file);

  function run(command: string, ...args: string[]) {
    const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: folder, env: ENV, encoding: 'utf8' });
    if (error) throw error;
    return { status, stdout, output: stdout + stderr };
  }

  const bin = (name: string, ...args: string[]) => run(at(`node_modules/.bin/${name}`), ...args);

  /** Status 1 only means findings. */
  function json(name: string, ...args: string[]) {
    const { status, stdout, output } = bin(name, ...args, '--format', 'json');
    expect([0, 1], output).toContain(status);
    expect(stdout, output).toMatch(/^\s*[[{]/);
    return JSON.parse(stdout);
  }

  beforeAll(() => {
    cpSync(path.join(CHECKOUT, 'fixtures/example'), folder, { recursive: true });
    // The example's own dependencies are left out: the product must not need them.
    writeFileSync(at('package.json'), JSON.stringify({ name: 'invoices', private: true, type: 'module' }));
    const { status, output } = run('npm', 'install', '--save-dev', '--no-audit', '--no-fund', ...packages());
    expect(status, output).toBe(0);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  return {
    at,
    bin,
    json,

    /** Adds files until the test ends. */
    add(files: Record<string, string>) {
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(path.dirname(at(file)), { recursive: true });
        writeFileSync(at(file), text);
        onTestFinished(() => rmSync(at(file), { force: true }));
      }
    },

    lint: (...args: string[]): string[] =>
      json('eslint', ...args)
        .flatMap(({ filePath, messages }) =>
          messages.map(
            ({ line, ruleId, message }) => `${path.relative(folder, filePath)}:${line} ${ruleId ?? message}`,
          ),
        )
        .sort(),

    audit: (...args: string[]): string[] =>
      json('drain-audit', ...args).findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`),
  };
}

export type Host = ReturnType<typeof useHost>;

/** Type-checks both ways of writing the config. Without `skipLibCheck`, the package's declarations are checked too. */
export function expectConfigToTypeCheck(host: Host) {
  const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, types: [] };
  host.add({
    'typed.config.ts': `${IMPORTS}
export default defineConfig(drain.configs.recommended, { plugins: { drain }, extends: ['drain/strict'] });
// @ts-expect-error There is no such preset, which the compiler can tell only if it has found the types.
drain.configs.lenient;
`,
    'tsconfig.check.json': JSON.stringify({ compilerOptions, files: ['typed.config.ts'] }),
  });
  expect(host.bin('tsc', '--project', 'tsconfig.check.json')).toMatchObject({ status: 0, output: '' });
}
