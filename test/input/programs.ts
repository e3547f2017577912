import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import ts from 'typescript';
import { CATALOGUE } from '../../src/models/libraries/catalogue.js';

const words = (text) => text.trim().split(/\s+/);

const ATOMS = words(`
  a b c f g C server pool queue signal this arguments undefined null true 0 -1 1.5 NaN Infinity 1e21 10n '' 'SIGTERM'
  '__proto__' '10s' /x/g [] ({}) process process.env process.env.X globalThis Symbol() Symbol.iterator import.meta Promise
  Object Array Map Set WeakMap Error JSON Math Number String Date Reflect Proxy AbortController AbortSignal EventEmitter
  setTimeout setInterval setImmediate clearTimeout queueMicrotask parseInt require console once sleep promisify
`);

const MEMBERS = words(`
  then catch finally all race any allSettled resolve reject withResolvers call apply bind prototype constructor __proto__
  length size push pop shift splice slice concat join map filter reduce sort flat fill at from keys values entries assign
  create defineProperty fromEntries get set add has delete clear forEach split replace repeat padStart toString toFixed
  stringify parse min max now on once off emit removeAllListeners listeners exit exitCode kill nextTick abort timeout
  aborted addEventListener unref refresh close listen end onIdle log error next return
`);

/** In these, E is an expression, S a statement and M a member's name. */
const EXPRESSIONS = `
  E.M | E?.M | E[E] | E.M(E) | E.M(E, E) | E.M() | E.M(...E) | E(E, E) | E?.() | new (E)(E) | E\`\${E}\` | \`\${E}\` | [E, , ...E]
  ({ M: E, [E]: E, ...E }) | ({ get M() { S }, set M(a) { S } }) | ((a, b = E) => E) | (async (...b) => { S })
  (function* () { yield E; yield* E; }) | (async function () { await E; S })() | (E ? E : E) | (E, E) | (E ?? E) | (E && E)
  (E + E) | (E / E) | (E ** E) | (E >>> E) | (E < E) | (E == E) | (E in E) | (E instanceof E) | (-E) | (!E) | (typeof E)
  (delete E.M) | (a = E) | (b ??= E) | (c += E) | (E.M = E) | (E[E]++) | ([a, b = E, ...c] = E) | ({ M: a, ...b } = E)
  (class extends E { M = E; static { S } M() { return super.M(E); } }) | (E as never) | import(E) | (await E)
  new Promise((a, b) => { S }) | setTimeout(() => { S }, E) | Promise.race([E, E])`;

const STATEMENTS = `
  E; | E; | await E; | { S S } | if (E) S else S | while (E) S | do S while (E); | for (let a = E; E; a++) S
  for (const b of E) S | for await (const [b] of E) S | for (const c in E) S | return E; | throw E;
  try { S } catch (a) { S } finally { S } | switch (E) { case E: S default: S break; } | { const { M: a = E } = E; S }
  outer: for (;;) { S if (E) break outer; continue outer; } | { await using a = E; S } | { enum K { A = E, B } a = K; }
  process.on(E, E); | process.exit(E);`;

const PRELUDE = `import http from 'node:http';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import PQueue from 'p-queue';
const server = http.createServer(() => f()).listen(80), pool = new pg.Pool(), queue = new PQueue();
const { signal } = new AbortController();
let a = [1], b = new Map(), c = 0;
class C extends EventEmitter {}
`;

/** Fills a template from a list of random numbers. When they run out, it takes the simplest choice. */
function fill(template, numbers, depth = 0) {
  const pick = (list) => list[(numbers.pop() ?? 0) % list.length];
  const forms = (text) => text.trim().split(/ \| |\n\s*/);
  return template.replace(/\b[ESM]\b/g, (hole) => {
    if (hole === 'M') return pick(MEMBERS);
    const isLeaf = depth > 3 || pick([true, false, false]);
    if (hole === 'S') return fill(isLeaf ? 'E;' : pick(forms(STATEMENTS)), numbers, depth + 1);
    return isLeaf ? `(${pick(ATOMS)})` : `(${fill(pick(forms(EXPRESSIONS)), numbers, depth + 1)})`;
  });
}

const numbers = fc.array(fc.noBias(fc.nat(1e6)), { minLength: 300, maxLength: 300 });

/** Programs that are well formed and mean nothing. Each statement is guarded, so that a throw does not end the rest. */
export const generatedProgram = numbers.map((list) => {
  const guarded = 'try { S } catch {}\n';
  const body = `async function f(a) { S }\nconst g = () => E;\ntry { E; } catch {}\nprocess.on('SIGTERM', async () => {\n${guarded.repeat(4)}});\n`;
  return PRELUDE + fill(body, [...list]);
});

/** Programs that call a library of the catalogue with arguments of the wrong kind. */
export const misusedLibrary = fc.tuple(fc.constantFrom(...CATALOGUE), numbers).map(([library, list]) => {
  const names = [...new Set(JSON.stringify(library).match(/(?<=")[a-zA-Z]\w+(?=":)/g))];
  const name = () => names[list.pop() % names.length];
  const use = () =>
    `try { x = lib.${name()}(E, E); y = new lib.${name()}(E, E); z = lib(E, E); await x.${name()}(E); await y.${name()}(E, E); await z.${name()}(E); } catch {}\n`;
  const body = `let x, y, z;\n${use()}${use()}process.on('SIGTERM', async () => {\n${use()}${use()}});\n`;
  return `import lib from '${library.packages[0]}';\n${PRELUDE}function f() {}\n${fill(body, list, 3)}`;
});

const FIXTURES = path.resolve(import.meta.dirname, '../../fixtures');
const SEEDS = readdirSync(FIXTURES, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.[cm]?[jt]s$/.test(name) && !name.includes('node_modules'))
  .sort()
  .map((name) => readFileSync(path.join(FIXTURES, name), 'utf8'))
  .filter((text) => text.includes('SIGTERM'));

/** Puts another of the program's own statements or arguments, or a random one, in the place of one. */
function mutate(text, list) {
  const nodes = [];
  const visit = (node) => {
    const isArgument = node.parent.arguments?.includes(node) || node.parent.initializer === node;
    if (ts.isExpressionStatement(node) || (isArgument && ts.isExpression(node))) nodes.push(node);
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(ts.createSourceFile('main.ts', text, ts.ScriptTarget.Latest, true), visit);
  const target = nodes[list.pop() % nodes.length];
  if (!target) return text;
  const isStatement = ts.isExpressionStatement(target);
  const alike = nodes.filter((node) => ts.isExpressionStatement(node) === isStatement);
  const other = list.pop() % 2 ? alike[list.pop() % alike.length].getText() : fill(isStatement ? 'S' : 'E', list, 2);
  return text.slice(0, target.getStart()) + other + text.slice(target.end);
}

/** The fixtures, with a few parts swapped. */
export const mutatedProgram = fc
  .tuple(fc.noBias(fc.constantFrom(...SEEDS)), numbers)
  .map(([seed, list]) => [1, 2, 3].reduce((text) => mutate(text, list), seed));
