import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { FAULTY } from '../audit/project.js';

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** A service with an unbounded wait, and with odd code at start-up or in its handler. */
function service({ top = '', handler = '' }) {
  return FAULTY.replace(
    "process.on('SIGTERM', () => {",
    (start) => `${top}\n${start.replace('()', 'async ()')}\n${handler}`,
  );
}

/** The same code run at start-up and run by the handler. */
function inBothPlaces(name, code, expected = {}) {
  return [
    { name: `${name} at start-up`, files: { 'odd.js': service({ top: code }) }, ...expected.top },
    { name: `${name} in a handler`, files: { 'odd.js': service({ handler: code }) }, ...expected.handler },
  ];
}

const importing = (specifier) => service({ top: `import { a } from '${specifier}';`, handler: 'a();' });
const nest = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const FOUND = { top: { found: true }, handler: { found: true } };
const ALIASES = repeat(12, (level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`);

/**
 * Each has a file `odd.js` or `odd.ts`. `gap` matches the gap that it must leave, and `found` says that its own fault is
 * still found. `prepare` makes what a map of files cannot say.
 */
export const ODDITIES = [
  { name: 'a syntax error', files: { 'odd.js': service({ handler: 'const = {{ ;' }) }, gap: /does not parse/ },
  {
    name: 'a syntax error in an import',
    files: { 'odd.js': importing('./broken.js'), 'broken.js': 'export function a( {{' },
    gap: /does not parse/,
  },
  ...inBothPlaces(
    'hundreds of unknown branches',
    repeat(600, (n) => `if (process.env.F${n}) console.log(${n}); else globalThis.v${n} = ${n};`),
    FOUND,
  ),
  ...inBothPlaces(
    'nested unknown branches',
    `function f(n) { if (n < 40) { if (Math.random() > 0.5) f(n + 1); else f(n + 2); } } f(0);`,
  ),
  ...inBothPlaces('recursion that doubles', 'function f(n) { return n ? f(n - 1) + f(n - 1) : 1; } f(60);'),
  ...inBothPlaces('async recursion that doubles', 'async function f() { await null; f(); f(); } f();'),
  ...inBothPlaces('timers that double', 'function f() { setTimeout(f, 1); setTimeout(f, 1); } f();'),
  ...inBothPlaces(
    'waits that pile up',
    "const { once } = await import('node:events'); setInterval(() => once(server, 'never'));",
  ),
  ...inBothPlaces('endless recursion', 'function f() { f(); } f();'),
  ...inBothPlaces('an endless loop', 'let n = 0; while (true) n++;'),
  ...inBothPlaces('endless loops in each other', 'for (;;) for (;;) for (;;) for (;;) Math.abs(1);'),
  ...inBothPlaces('an endless loop that waits', 'for (;;) await null;'),
  ...inBothPlaces('an endless generator', 'function* all() { for (;;) yield 1; } const list = [...all()];'),
  ...inBothPlaces(
    'a string that doubles',
    "let s = 'x', t = 'x', u = 'x'; for (let n = 0; n < 99; n++) { s += s; t = `${t}${t}`; u = [u, u].join(u).concat(u).replaceAll('x', u); } console.log(s, t, u, 'x'.repeat(1e9), 'x'.padEnd(5e8));",
    FOUND,
  ),
  ...inBothPlaces(
    'a list that doubles',
    'let a = [1], b = [1], c = [1]; for (let n = 0; n < 99; n++) { a = [...a, ...a]; b = b.concat(b); c.push(...c); } new Array(1e9).fill(0); Array.from({ length: 1e9 }); a.length = 4e9; b[4e9] = 1;',
    FOUND,
  ),
  ...inBothPlaces(
    'an object that doubles',
    'let o = [1]; for (let n = 0; n < 99; n++) o = [o, o]; console.log(o, `${o}`, JSON.stringify(o), o.flat(Infinity), structuredClone(o));',
    FOUND,
  ),
  ...inBothPlaces(
    'objects that hold themselves',
    'const o = {}, l = []; o.o = o; l.push(l); Object.setPrototypeOf(o, o); console.log(o, l, l.join(), o.absent, l.flat(Infinity));',
  ),
  ...inBothPlaces(
    'a pattern that backtracks',
    `const s = '${'a'.repeat(60)}!'; /^(a+)+$/.test(s); s.match(/^(a+)+$/); s.replace(/^(a+)+$/, ''); s.split(/(a+)+$/);`,
    FOUND,
  ),
  ...inBothPlaces('a number that squares', 'let n = 3n; for (let i = 0; i < 99; i++) n *= n; 9n ** 999999999n;', FOUND),
  ...inBothPlaces('deep parentheses', `${nest(20_000, '(\n', '1', ')\n')};`, {
    top: { gap: /too deeply/ },
    handler: { gap: /too deeply/ },
  }),
  ...inBothPlaces('deep blocks', nest(400, 'if (process.pid) {\n', '', '}\n')),
  ...inBothPlaces('a long sum', `const sum = ${repeat(20_000, () => '1 +')} 1;`),
  ...inBothPlaces('a long chain of calls', `Promise.resolve()${repeat(5000, () => '.then(() => {})')};`),
  ...inBothPlaces('a long chain of else-if', `${repeat(900, (n) => `if (process.pid === ${n}) {} else`)} {}`),
  {
    name: 'an import cycle',
    files: {
      'odd.js': importing('./a.js'),
      'a.js': "export * from './b.js'; export { c } from './b.js'; import './odd.js';",
      'b.js': "export * from './a.js'; export { c } from './a.js'; export function a() {}",
    },
    found: true,
  },
  {
    name: 'a long chain of imports',
    files: {
      'odd.js': importing('./m0.js'),
      ...Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`m${n}.js`, `export * from './m${n + 1}.js';`])),
      'm1500.js': 'export function a() {}',
    },
  },
  {
    name: 'a tsconfig cycle',
    files: {
      'odd.ts': importing('@/a'),
      'a.ts': 'export function a() {}',
      'tsconfig.json': '{ "extends": "./base.json", "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
      'base.json': '{ "extends": "./tsconfig.json" }',
    },
    found: true,
  },
  {
    name: 'a tsconfig of the wrong shape',
    files: {
      'odd.ts': importing('@/a'),
      'tsconfig.json':
        '{ "extends": 1, "compilerOptions": { "baseUrl": [], "paths": { "@/*": [1, null], "@/a": 3 } } }',
    },
    found: true,
  },
  {
    name: 'deeply nested JSON',
    files: {
      'odd.ts': importing('@/a'),
      'tsconfig.json': nest(50_000, '{"a":', '1', '}'),
      'package.json': `{ "workspaces": [], "exports": ${nest(50_000, '[', '1', ']')} }`,
    },
    found: true,
  },
  {
    name: 'a cycle of types and classes',
    files: {
      'odd.ts': service({
        top: 'type A = B; type B = A; interface I extends I {} declare const a: A, i: I; class C extends C {}',
        handler: 'a.close(); i.close(); new C().close();',
      }),
    },
  },
  {
    name: 'a huge bundle',
    files: { 'odd.js': service({ top: repeat(80_000, (n) => `function bundled${n}(a) { return a; }`) }) },
    gap: /larger than the limit/,
  },
  {
    name: 'a bundle just under the limit',
    files: { 'odd.js': service({ top: repeat(40_000, (n) => `function bundled${n}(a) { return a; }`) }) },
    found: true,
  },
  {
    name: 'a run of spaces',
    files: {
      'odd.js': service({
        top: `// import${' '.repeat(200_000)}process${' '.repeat(200_000)}\n${'\n'.repeat(200_000)}`,
      }),
    },
    found: true,
  },
  {
    name: 'a binary file named .ts',
    files: {
      'odd.js': importing('./clip.ts'),
      'clip.ts': Buffer.from(Array.from({ length: 1_000_000 }, (_, n) => (n % 188 ? (n * 7919) % 251 : 0x47))),
    },
    gap: /does not parse|binary/,
  },
  {
    name: 'symlink loops',
    files: { 'odd.js': importing('./here/here/self.js') },
    prepare(at) {
      symlinkSync('.', at('here'));
      symlinkSync('self.js', at('self.js'));
    },
    found: true,
  },
  {
    name: 'an import that goes round a symlink loop',
    files: { 'odd.js': importing('./a.js'), 'a.js': "import './x/a.js'; import './y/a.js'; export function a() {}" },
    prepare: (at) => ['x', 'y'].forEach((name) => symlinkSync('.', at(name))),
    found: true,
  },
  {
    name: 'unreadable files',
    files: { 'odd.js': importing('./closed.js'), 'closed.js': '', 'sub/.gitignore': '', 'sub/a.js': '' },
    prepare(at) {
      mkdirSync(at('shut'), { mode: 0 });
      for (const name of ['closed.js', 'sub/.gitignore']) chmodSync(at(name), 0);
    },
    gap: [/file was not checked: it could not be read/, /folder was not checked/],
    needsPermissions: true,
  },
  {
    name: 'YAML alias expansion',
    files: { 'odd.js': FAULTY, 'compose.yaml': `a0: &a0 [x]\n${ALIASES}\nservices: { api: { command: *a12 } }` },
    gap: /aliases expand/,
    found: true,
  },
  {
    name: 'deeply nested YAML',
    files: { 'odd.js': FAULTY, 'compose.yaml': `services: ${nest(20_000, '[', '1', ']')}` },
    gap: /deployment file was skipped/,
    found: true,
  },
];
