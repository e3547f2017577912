// npm run bench -- [--only audit,eslint] [--runs 3] [folder…]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { FORMAT_NAMES } from '../src/audit/formats/index.js';
import { CHECKOUT, measure, median, type Command, type Cost } from './measure.js';
import { generate, type Shape } from './monorepo.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, runs: { type: 'string', default: '3' } },
});
const runs = Number(flags.runs);
const scratch = mkdtempSync(path.join(tmpdir(), 'drain-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const MONOREPO: Shape = { services: 40, features: 98, handlers: 10 };
const EDITED_FILES = 3;
const own = (file: string): string => path.join(CHECKOUT, file);
const generated = (shape: Shape): string => generate(mkdtempSync(path.join(scratch, 'monorepo-')), shape);
const auditOf = (cwd: string, ...more: string[]): Command => ({
  cwd,
  args: [own('dist/cli.js'), '--preset', 'strict', ...more],
});

/** Prints what each command costs, as a multiple of the first one's cost too. */
function compare(title: string, commands: Record<string, Command>, count = runs): Cost[] {
  const costs = measure(Object.values(commands), count);
  const cell = (cost: Cost, key: 'wallMs' | 'cpuMs'): string =>
    `${(cost[key] / 1000).toFixed(2)} s (${(cost[key] / costs[0][key]).toFixed(2)}x)`.padStart(17);
  console.log(`\n${title}`);
  Object.keys(commands).forEach((name, index) => {
    const cost = costs[index];
    const memory = `${cost.megabytes.toFixed(0)} MB`.padStart(8);
    console.log(`  ${name.padEnd(32)} wall ${cell(cost, 'wallMs')}   CPU ${cell(cost, 'cpuMs')} ${memory}`);
  });
  return costs;
}

function printedBy(cwd: string, ...args: string[]): ReturnType<typeof JSON.parse> {
  return JSON.parse(measure([{ cwd, args }], 1)[0].stdout);
}

/** The folder's own lint configs are never loaded, and nothing is written to it. */
const ON_FOLDER: Record<string, (folder: string) => void> = {
  audit(cwd) {
    const config = ['--config', own('bench/oxlintrc.json'), '--disable-nested-config'];
    const oxlint = { cwd, args: [own('node_modules/oxlint/bin/oxlint'), '--type-aware', ...config, '--format=unix'] };
    const commands = { 'type-aware oxlint': oxlint, 'drain-audit': auditOf(cwd) };
    const [{ stdout }] = compare('Audit (target: 0.1x, under 350 MB)', commands);
    const refused = stdout.match(/tsconfig-error/g)?.length;
    if (refused) console.log(`  oxlint found ${refused} tsconfig errors, so it may have skipped those projects`);
  },
  eslint(cwd) {
    const lint = (...more: string[]): Command => ({ cwd, args: [own('bench/lint.js'), ...more] });
    const [, cost] = compare('ESLint (target: 1.05x)', { 'recommended rules': lint(), 'and ours': lint('drain') });
    const { files, ownMs, totalMs } = JSON.parse(cost.stdout);
    const share = ((100 * ownMs) / (totalMs - ownMs)).toFixed(1);
    console.log(`  ${ownMs.toFixed(0)} ms inside the plugin for ${files} files: ${share}% on top of the rest`);
  },
  options(cwd) {
    const options = [
      ['--explain'],
      ['--fix-dry-run'],
      ['--fix-suggestions', '--fix-dry-run'],
      ...FORMAT_NAMES.slice(1).map((name) => ['--format', name]),
    ];
    const commands = options.map((option) => [option.join(' '), auditOf(cwd, ...option)]);
    compare('Options', { 'drain-audit': auditOf(cwd), ...Object.fromEntries(commands) });
  },
  edit(cwd) {
    const { handlers } = JSON.parse(measure([auditOf(cwd, '--format', 'json')], 1)[0].stdout);
    const files = [...new Set<string>(handlers.map((handler) => handler.registrations[0].file))].slice(0, EDITED_FILES);
    console.log('\nLinting again after an edit (target: 50 ms)');
    for (const file of files) {
      const { times } = printedBy(cwd, '--expose-gc', own('bench/relint.js'), file);
      // V8 goes on compiling for some tens of edits.
      const [first, last] = [times.slice(0, 10), times.slice(-10)].map((ten) => median(ten).toFixed(0).padStart(4));
      console.log(`  first ten ${first} ms, last ten ${last} ms  ${file}`);
    }
  },
  deployments(cwd) {
    const { files, deployments, ms } = printedBy(
      cwd,
      '--import',
      import.meta.resolve('tsx'),
      own('bench/deployments.ts'),
    );
    console.log(`\nDeployment readers\n  ${ms.toFixed(0)} ms for ${deployments} deployments among ${files} files`);
  },
};

const ON_GENERATED: Record<string, () => void> = {
  small() {
    const commands = {
      'loading ts-morph': { args: ['--eval', 'require("ts-morph")'] },
      'drain-audit': auditOf(generated({ services: 1, features: 10, handlers: 1 })),
      'with no service': auditOf(generated({ services: 0, features: 0, handlers: 0 })),
    };
    compare('Small service (target: 1.6x)', commands, runs * 3);
    const { cwd, args } = commands['with no service'];
    const [{ stdout }] = measure([{ cwd, args: ['--import', own('bench/list-modules.js'), ...args] }], 1);
    console.log(`  with no service, ts-morph is ${stdout.includes('ts-morph') ? 'LOADED' : 'not loaded'}`);
  },
  fix() {
    // Once each, since a second run would find nothing left to fix.
    compare(
      'Fixing',
      { 'drain-audit': auditOf(generated(MONOREPO)), '--fix': auditOf(generated(MONOREPO), '--fix') },
      1,
    );
  },
  relint() {
    const { times, isFresh, heap } = printedBy(generated(MONOREPO), '--expose-gc', own('bench/relint.js'));
    const slow = times.toSorted((first: number, second: number) => first - second)[Math.floor(times.length * 0.95)];
    console.log(`\nLinting again, ${times.length} edits (target: 50 ms, never stale, no growth)`);
    console.log(`  median ${median(times).toFixed(0)} ms, 95th percentile ${slow.toFixed(0)} ms`);
    console.log(`  heap ${heap[0].toFixed(1)} MB before, ${heap[1].toFixed(1)} MB after`);
    console.log(`  a changed import or manifest is ${isFresh ? 'seen at once' : 'MISSED'}`);
  },
  scale() {
    const one = { services: 1, features: 10, handlers: 1 };
    const pairs: Record<string, (times: number) => Shape> = {
      files: (times) => ({ services: 10, features: 98 * times, handlers: 10 }),
      services: (times) => ({ services: 10 * times, features: 18, handlers: 10 * times }),
      hooks: (times) => ({ ...one, hooks: 20 * times }),
      routes: (times) => ({ ...one, routes: 50 * times }),
      configurations: (times) => ({ ...one, switches: 5 * times }),
    };
    for (const [name, shapeOf] of Object.entries(pairs))
      compare(`Ten times the ${name} (target: 10x)`, {
        once: auditOf(generated(shapeOf(1))),
        'ten times': auditOf(generated(shapeOf(10))),
      });
  },
};

const groups = [...Object.keys(ON_FOLDER), ...Object.keys(ON_GENERATED)];
const wanted = flags.only?.split(',') ?? (positionals.length > 0 ? Object.keys(ON_FOLDER) : groups);
if (!(runs >= 1) || wanted.some((name) => !groups.includes(name))) {
  console.error(`Usage: npm run bench -- [--only ${groups.join(',')}] [--runs 3] [folder…]`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const given of wanted.some((name) => name in ON_FOLDER) && positionals.length === 0 ? [undefined] : positionals) {
  console.log(`\n== ${given ?? 'A generated monorepo of 4,000 files'}`);
  const folder = given ? path.resolve(process.env.INIT_CWD ?? '.', given) : generated(MONOREPO);
  for (const name of wanted) ON_FOLDER[name]?.(folder);
}
for (const name of wanted) ON_GENERATED[name]?.();
