// `drain-audit --fix-suggestions`, and what ESLint says where only that command can make the edit.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { format } from 'prettier';
import { Project, ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { manifest, project } from '../audit/project.js';
import { eslintIn, messagesOf } from '../eslint/lint.js';
import { after, before, eachText } from './examples.js';
import { budget, LIMIT, onTerm, SERVER, watchdog } from './lint.js';

const FLAGS = ['--fix-suggestions', '--grace', '30s'];
const DRAIN = 'await new Promise((resolve) => server.close(resolve));';
const started = (entry) => ({
  'package.json': JSON.stringify({ type: 'module', scripts: { start: `node ${entry}` } }),
});

function filesOf({ root, at, read }) {
  const names = readdirSync(root, { recursive: true }).filter((name) => statSync(at(name)).isFile());
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}

/** Runs the command on files in which `«old|new»` marks each change. It must leave no finding, and nothing for a second run. */
async function expectCure(marked) {
  const made = project(eachText(marked, before));
  const report = await made.json(...FLAGS);
  const cured = filesOf(made);
  expect(cured).toMatchObject(eachText(marked, after));
  expect(report).toMatchObject({ status: 0, findings: [], notes: [] });
  expect(await made.json(...FLAGS)).toMatchObject({ findings: [], fixes: [] });
  expect(filesOf(made)).toEqual(cured);
  const added = Object.fromEntries(Object.entries(cured).filter(([name]) => !(name in marked)));
  return { ...made, fixes: report.fixes, added };
}

const imports = (name, from) => `import { ${name} } from '${from}';`;
const requires = (name, from) => `const { ${name} } = require('${from}');`;

/** A route that lets work go, in another file than the handler's. `ending` follows a file's name in an import. */
function receipts({ extension = 'js', ending = '.js', load = imports } = {}) {
  const isRequired = load === requires;
  return {
    'package.json': isRequired ? '{}' : manifest({}),
    [`src/main.${extension}`]: `${load('createServer', 'node:http')}
${load('order', `./routes/orders${ending}`)}«|\n${load('drainWork', `./in-flight${ending}`)}»

const server = createServer(order).listen(8080);

${onTerm(`${watchdog(5000)}\n  ${DRAIN}«|\n  await drainWork();»\n  process.exit(0);`)}`,
    [`src/routes/orders.${extension}`]: `${load('randomUUID', 'node:crypto')}«|\n${load('trackWork', `../in-flight${ending}`)}»

// Grüße 🌍
async function sendReceipt(id) {
  await fetch('http://mail', { method: 'POST', body: id });
}

${isRequired ? '' : 'export '}function order(request, response) {
  response.end();
  «|trackWork(»sendReceipt(randomUUID()).catch(console.error)«|)»;
}
${isRequired ? 'module.exports = { order };\n' : ''}`,
  };
}

const markedWithCrlf = (files) =>
  eachText(files, (text) => (text.startsWith('{') ? text : `\uFEFF${text.replaceAll('\n', '\r\n')}`));

describe('work that is let go in another file', () => {
  const EXPORTED = /^export function trackWork\(work\)/m;
  const TYPED = /^export function trackWork<T>\(work: T\)/m;
  const REQUIRED = /^module\.exports = \{ trackWork, drainWork \};$/m;

  it.each([
    ['an ES module', {}, EXPORTED],
    ['CommonJS', { load: requires, ending: '' }, REQUIRED],
    ['CommonJS in .cjs files', { load: requires, extension: 'cjs', ending: '.cjs' }, REQUIRED],
    ['TypeScript that imports .js', { extension: 'ts' }, TYPED],
    ['TypeScript that imports .ts', { extension: 'ts', ending: '.ts' }, TYPED],
    ['TypeScript that imports no ending', { extension: 'ts', ending: '' }, TYPED],
  ])('is tracked by a new file, in %s', async (_, style, exported) => {
    const { added } = await expectCure(receipts(style));
    expect(added).toEqual({ [`src/in-flight.${style.extension ?? 'js'}`]: expect.stringMatching(exported) });
  });

  it('gets a file that passes a strict type check', async () => {
    const { at } = await expectCure(receipts({ extension: 'ts' }));
    const options = { strict: true, noEmit: true, skipLibCheck: true, types: [], target: ts.ScriptTarget.ES2020 };
    const checked = new Project({ compilerOptions: options });
    checked.addSourceFileAtPath(at('src/in-flight.ts'));
    expect(checked.getPreEmitDiagnostics().map((one) => one.getMessageText())).toEqual([]);
  });

  it("keeps each file's mark and line ends, and gives the new file those line ends", async () => {
    const { added } = await expectCure(markedWithCrlf(receipts()));
    expect(added['src/in-flight.js']).toMatch(/^(.*\r\n)+$/);
  });

  it("is written in the project's layout", async () => {
    const layout = { parser: 'babel', useTabs: true, semi: false, singleQuote: false, printWidth: 200 };
    const made = project({ 'package.json': manifest({}) });
    const sources = Object.entries(receipts()).filter(([name]) => name.endsWith('.js'));
    for (const [name, text] of sources) made.write(name, await format(before(text), layout));
    await made.run(...FLAGS);
    for (const [name, text] of sources) expect(made.read(name)).toBe(await format(after(text), layout));
    expect(made.read('src/in-flight.js')).toBe(await format(made.read('src/in-flight.js'), layout));
  });

  it('is reported with what the edit changes', async () => {
    const { fixes } = await expectCure(receipts());
    expect(fixes.map(({ file }) => file)).toEqual(['src/in-flight.js', 'src/main.js', 'src/routes/orders.js']);
    expect(fixes.flatMap(({ effects }) => effects)).toEqual([
      'Track the work that nothing waits for, and wait for it before the exit.',
    ]);
    const { stdout } = await project(eachText(receipts(), before)).run(...FLAGS);
    expect(stdout).toMatch(/Made 1 fix in 3 files\.\n\S+: Track the work that nothing waits for/);
  });

  it("never writes over the project's own file of that name", async () => {
    const own = { 'src/in-flight.js': 'export const flights = [];\n' };
    const { run, read } = project({ ...eachText(receipts(), before), ...own });
    await run(...FLAGS);
    expect(read('src/in-flight.js')).toBe(own['src/in-flight.js']);
  });

  it('is left by --fix, which names the flag', async () => {
    const files = eachText(receipts(), before);
    const made = project(files);
    expect((await made.run('--fix', '--grace', '30s')).stdout).toContain('--fix-suggestions');
    expect(filesOf(made)).toEqual(files);
  });

  it('changes no file if one of them cannot be written back', async () => {
    const made = project(eachText(receipts(), before));
    made.write('src/routes/orders.js', Buffer.from(made.read('src/routes/orders.js').replace('🌍', ''), 'latin1'));
    const files = filesOf(made);
    expect((await made.json(...FLAGS)).notes).toEqual([expect.stringContaining('orders.js: it is not valid UTF-8')]);
    expect(filesOf(made)).toEqual(files);
  });

  it.each([
    ['plain files', receipts()],
    ['a mark and CRLF', markedWithCrlf(receipts())],
  ])('is a diff that git applies with --fix-dry-run, which writes nothing, for %s', async (_, marked) => {
    const made = project(eachText(marked, before));
    const { stdout } = await made.run(...FLAGS, '--fix-dry-run');
    expect(filesOf(made)).toEqual(eachText(marked, before));
    expect(spawnSync('git', ['apply'], { cwd: made.root, input: stdout }).status).toBe(0);
    expect(filesOf(made)).toEqual(filesOf(await expectCure(marked)));
  });
});

describe('a service with no handler for its signal', () => {
  it('gets one that drains its server under a watchdog', async () => {
    await expectCure({
      ...started('main.js'),
      'main.js': `import http from 'node:http';

«|${budget()}\nconst server = »http.createServer((request, response) => response.end()).listen(8080);
«|\n${onTerm(`${watchdog(LIMIT)}\n  ${DRAIN}\n  process.exit(0);`)}»`,
    });
  });

  it('gets one that ends its loop and waits for the turn', async () => {
    const loop =
      "async function poll() {\n  while (true) await fetch('http://jobs', { method: 'POST' });\n}\npoll();\n";
    const { json, read } = project({ ...started('main.js'), 'main.js': loop });
    expect(await json(...FLAGS)).toMatchObject({
      findings: [],
      services: [{ verdict: 'safe', intakes: [{ stopped: 'yes', drained: 'yes', bounded: 'yes' }] }],
    });
    expect(read('main.js')).toMatch(/while \(!stopping\.signal\.aborted\)[^]+trackWork\(poll\(\)\)/);
  });

  it('has its SIGINT listener hear SIGTERM too', async () => {
    await expectCure({
      ...started('main.js'),
      'main.js': `${SERVER}«process.once('SIGINT', |const shutdown = »() => {
  ${watchdog(5000)}
  server.close(() => process.exit(0));
}«);|;\nprocess.once('SIGINT', shutdown);\nprocess.once('SIGTERM', shutdown);»
`,
    });
  });

  it("turns on NestJS's hooks, with a watchdog that is armed before its drain", async () => {
    const { read, json } = project({
      ...started('main.ts'),
      'main.ts': `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';

@Module({})
class AppModule {}

const app = await NestFactory.create(AppModule);
await app.listen(3000);
`,
    });
    expect(await json(...FLAGS)).toMatchObject({
      findings: [],
      services: [{ handled: true, bounded: true, worstCaseMs: 28000 }],
    });
    expect(read('main.ts')).toMatch(
      /process\.once\([^]+setTimeout[^]+\napp\.enableShutdownHooks\(\);\nawait app\.listen/,
    );
  });
});

it('makes a small edit for each of two faults, under one watchdog', async () => {
  await expectCure({
    'main.js': `import { Worker } from 'bullmq';
const emails = new Worker('emails', () => fetch('http://mail'));
const reports = new Worker('reports', () => fetch('http://reports'));
«|${budget()}»${onTerm(`«|${watchdog(LIMIT)}\n  await »emails.close();\n  «|await »reports.close();\n  process.exit(0);`)}`,
  });
});

describe('an edit that the rehearsal speaks against', () => {
  // No edit can name these clients, and until they are ended the server's close would hang.
  const subscribed = `import { WebSocketServer } from 'ws';
${SERVER}new WebSocketServer({ server }).on('connection', (socket) => socket.send('hello'));
${onTerm("console.log('bye');")}`;

  it('is refused with a note, and holds back no other service', async () => {
    const { json, read } = project({ 'a.js': subscribed, 'b.js': SERVER + onTerm('process.exit(0);') });
    expect(await json(...FLAGS)).toMatchObject({
      status: 1,
      findings: [{ file: 'a.js', rule: 'stop-intake-first' }],
      fixes: [{ file: 'b.js' }],
      notes: [
        expect.stringMatching(/^Did not fix stop-intake-first in a\.js: after the edit, close-streams-first reports/),
      ],
    });
    expect(read('a.js')).toBe(subscribed);
  });
});

it('leaves a finding that a comment silences', async () => {
  const text = `/* eslint-disable drain/require-drain */\n${SERVER}${onTerm('process.exit(0);')}`;
  const { json, read } = project({ 'main.js': text });
  expect(await json(...FLAGS)).toMatchObject({ fixes: [], suppressed: [{ rule: 'require-drain' }] });
  expect(read('main.js')).toBe(text);
});

describe("ESLint's message", () => {
  const COMMAND = '`drain-audit --fix-suggestions` has an edit for it.';

  it('names the command, and suggests nothing, where the edit spans files', async () => {
    const { root } = project(eachText(receipts(), before));
    const messages = (await eslintIn(root).lintFiles('.')).flatMap((result) => result.messages);
    expect(messages).toMatchObject([
      { ruleId: 'drain/await-background-work', message: expect.stringContaining(COMMAND) },
    ]);
    expect(messages[0].suggestions ?? []).toEqual([]);
  });

  it('does not name it where ESLint has the edit itself', async () => {
    const { root } = project({ 'package.json': manifest({}), 'main.js': SERVER + onTerm('process.exit(0);') });
    const [{ message, suggestions }] = await messagesOf(eslintIn(root), 'main.js');
    expect(message).not.toContain('drain-audit');
    expect(suggestions).toHaveLength(1);
  });
});
