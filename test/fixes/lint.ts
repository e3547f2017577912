import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect } from 'vitest';
import drain from '../../src/eslint/plugin.js';
import { project } from '../audit/project.js';

export const SERVER = `import http from 'node:http';
const server = http.createServer((request, response) => response.end()).listen(8080);
`;

export const CONSUMER = `import { setTimeout as sleep } from 'node:timers/promises';
let running = true;
async function consume() {
  while (running) await fetch('http://jobs');
}
const consuming = consume();
`;

/** Ties the `kubernetes()` manifests to the repository. */
export const IMAGE = { Dockerfile: 'FROM node:22\nCOPY . .\n', 'build.sh': 'docker build -t api .\n' };

export const TIMED_OUT = "console.error('Shutdown timed out, abandoning unfinished work');";

/** The watchdog that the fixes write, on lines of its own. */
export function watchdog(ms, indent = '  ') {
  return ['setTimeout(() => {', `  ${TIMED_OUT}`, '  process.exit(1);', `}, ${ms}).unref();`].join(`\n${indent}`);
}

export const LIMIT = 'SHUTDOWN_BUDGET_MS';

/** The constant that an edit declares for its watchdog. */
export function budget(ms = 28000, below = 'the grace period of 30 s') {
  return `// Must stay below ${below}.\nconst ${LIMIT} = ${ms};\n`;
}

export const DEFAULT_BUDGET = budget(9000, "the platform's grace period, which is 10 s under Docker");

/** A handler of `SIGTERM`. The body's lines after the first carry their own indentation. */
export function onTerm(body, head = 'async ()') {
  return `process.once('SIGTERM', ${head} => {\n  ${body}\n});\n`;
}

const apply = (text, { range, text: written }) => text.slice(0, range[0]) + written + text.slice(range[1]);

/**
 * What ESLint offers for the one finding of a rule: the text after its fix, or after its suggestion.
 * Each result must be free of that finding, and of any recommended one that was not there before.
 */
export function remedyOf(rule, text, { file = 'main.js', files = {}, ...settings } = {}) {
  const { root, at } = project({ 'package.json': '{"type":"module"}', [file]: text, ...files });
  const linter = new Linter({ cwd: root });
  const shared = {
    files: ['**/*.{js,ts}'],
    languageOptions: { parser: tseslint.parser },
    settings: { drain: settings },
  };
  const config = [drain.configs.recommended, { ...shared, rules: { [`drain/${rule}`]: 'error' } }];
  const lint = (code) => linter.verify(code, config, at(file));
  const rulesOf = (messages) => messages.map(({ ruleId, message }) => ruleId ?? message);

  const messages = lint(text);
  const own = messages.filter(({ ruleId }) => ruleId === `drain/${rule}`);
  expect(own, `findings: ${rulesOf(messages)}`).toHaveLength(1);
  const [{ fix, suggestions: [suggestion] = [] }] = own;
  if (!fix && !suggestion) return {};
  const output = apply(text, fix ?? suggestion.fix);
  const others = rulesOf(messages).filter((id) => id !== `drain/${rule}`);
  expect(
    rulesOf(lint(output)).filter((id) => !others.includes(id)),
    output,
  ).toEqual([]);
  return fix ? { fix: output } : { suggestion: output, says: suggestion.desc };
}
