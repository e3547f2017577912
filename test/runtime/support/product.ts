// Both front doors, each in a process of its own: an analysis in this one would stall the upstream of other tests.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ESLint } from 'eslint';
import type { TestContext } from 'vitest';
import { GRACE_MS } from './stop.js';

export const inProject = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export interface Outcome {
  readonly ending: 'exits' | 'hangs';
  readonly status?: number;
  readonly atMs?: number;
}

export interface Report {
  readonly handlers: {
    registrations: { file: string }[];
    worstCaseMs?: number;
    bounded: boolean;
    outcomes: { clean: Outcome; stuck: Outcome };
  }[];
  readonly findings: { rule: string; file: string }[];
  readonly gaps: { file: string; reason: string }[];
}

/** Status 1 only means findings, for the audit and ESLint alike. */
function jsonFrom<T>(args: string[], cwd: string): Promise<T> {
  return new Promise<string>((resolve, reject) => {
    execFile(process.execPath, args, { cwd, maxBuffer: Infinity }, (error, stdout) =>
      error && (error.code !== 1 || !stdout) ? reject(error) : resolve(stdout),
    );
  }).then(JSON.parse);
}

export function audit(dir: string, ...flags: string[]): Promise<Report> {
  const settings = ['--preset', 'strict', '--format', 'json', '--grace', `${GRACE_MS}ms`];
  return jsonFrom([inProject('dist/cli.js'), dir, ...settings, ...flags], dir);
}

/** Accepts the first suggestion of a rule, as an editor would. */
export async function applySuggestion(dir: string, rule: string) {
  const config = inProject('test/runtime/support/eslint.config.js');
  const eslint = inProject('node_modules/eslint/bin/eslint.js');
  const results = await jsonFrom<ESLint.LintResult[]>([eslint, '--config', config, '--format', 'json', '.'], dir);
  for (const { filePath, messages } of results) {
    const fix = messages.find(({ ruleId }) => ruleId === `drain/${rule}`)?.suggestions?.[0]?.fix;
    if (!fix) continue;
    const text = await readFile(filePath, 'utf8');
    return writeFile(filePath, text.slice(0, fix.range[0]) + fix.text + text.slice(fix.range[1]));
  }
  throw new Error(`${rule} suggests nothing in ${dir}`);
}

/** An empty folder that lasts as long as the test. */
export async function scratchFolder({ onTestFinished }: Pick<TestContext, 'onTestFinished'>) {
  const dir = await mkdtemp(join(tmpdir(), 'drain-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  return dir;
}
