import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { FAULTY, kubernetes, project, SPLIT } from '../audit/project.js';
import { eslintIn, messagesOf } from '../eslint/lint.js';

const FILES = {
  'main.js': `// Café\n${SPLIT['main.js'].replace('./stop.js', '@/stop.js')}`,
  'stop.js': `// Café\n${SPLIT['stop.js']}`,
  'package.json': '{\n  "type": "module"\n}\n',
  'jsconfig.json': '{\n  // Aliases\n  "compilerOptions": { "paths": { "@/*": ["./*"] }, },\n}\n',
  'k8s.yaml': kubernetes(45),
  '.gitignore': 'ignored.js\nother\n',
  'ignored.js': "process.on('SIGTERM', () => process.exit());\n",
};

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const SAVINGS = [
  { name: 'a byte-order mark', save: (text) => `\uFEFF${text}` },
  { name: 'CRLF', save: (text) => text.replaceAll('\n', '\r\n') },
  { name: 'a shebang', save: (text) => text.replace('// Café', '#!/usr/bin/env node') },
  {
    name: 'all three',
    save: (text) => `\uFEFF${text.replace('// Café', '#!/usr/bin/env node').replaceAll('\n', '\r\n')}`,
  },
  { name: 'UTF-16LE', save: utf16 },
  { name: 'UTF-16BE', save: (text) => utf16(text).swap16() },
];
const LATIN_1 = { name: 'Latin-1 in a comment', save: (text) => Buffer.from(text, 'latin1') };

function savedWith(save) {
  return project(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)])));
}

async function auditOf(save) {
  const { findings, handlers, gaps } = await savedWith(save).json();
  const places = findings.map(({ rule, file, line, column, message }) => ({ rule, file, line, column, message }));
  return { places, handlers, gaps };
}

/** An editor hands ESLint the decoded text. The other files come from the disk. */
async function lintOf(save) {
  const saved = save(FILES['main.js']);
  const text = typeof saved === 'string' ? saved : FILES['main.js'];
  const messages = await messagesOf(eslintIn(savedWith(save).root), 'main.js', text);
  return messages.map(({ ruleId, line, column, message }) => ({ ruleId, line, column, message }));
}

describe.each([...SAVINGS, LATIN_1])('files saved with $name', ({ save }) => {
  it('give the audit the same result', async () => {
    const clean = await auditOf(String);
    expect(clean.places).toMatchObject([{ file: 'stop.js', line: 3 }]);
    expect(await auditOf(save)).toEqual(clean);
  });

  it('give ESLint the same result', async () => {
    const clean = await lintOf(String);
    expect(clean).toMatchObject([{ ruleId: 'drain/require-drain-timeout' }]);
    expect(await lintOf(save)).toEqual(clean);
  });
});

it.each(SAVINGS)('--fix keeps $name', async ({ save }) => {
  const text = `// Café\n${FAULTY}`;
  const [clean, saved] = [project({ 'main.js': text }), project({ 'main.js': save(text) })];
  for (const folder of [clean, saved]) await folder.run('--fix', '--grace', '30s');
  expect(clean.read('main.js')).not.toBe(text);
  expect(readFileSync(saved.at('main.js'))).toEqual(Buffer.from(save(clean.read('main.js'))));
});
