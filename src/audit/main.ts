import path from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { gitRootOf } from '../settings/projects.js';
import { SettingsError } from '../settings/schema.js';
import { normalise } from '../source/paths.js';
import { HELP, parseArguments } from './arguments.js';
import { audit } from './audit.js';
import { writeReport } from './files.js';
import { render } from './formats/index.js';
import { printable } from './formats/printable.js';
import type { View } from './formats/view.js';
import { showProgress } from './progress.js';
import { findScope } from './scope.js';
import { UsageError } from './usage-error.js';

interface Output {
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(text: string): unknown;
}

/** The parts of `process` that the command uses. */
export interface Host {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdout: Output;
  readonly stderr: Output;
  cwd(): string;
}

const PLAIN = { colour: false, columns: undefined } as const;

function wantsColour({ env, stdout }: Host): boolean {
  if (env['NO_COLOR']) return false;
  const forced = env['FORCE_COLOR'];
  return forced === undefined ? stdout.isTTY === true && env['TERM'] !== 'dumb' : forced !== '0' && forced !== 'false';
}

async function run(argv: string[], host: Host): Promise<number> {
  const args = parseArguments(argv);
  if (args.command !== 'audit') {
    host.stdout.write(args.command === 'help' ? HELP : `${manifest.version}\n`);
    return 0;
  }

  const cwd = normalise(host.cwd());
  const scope = findScope(args.paths, cwd, args.overrides);
  const progress = showProgress(host.stderr);
  const result = await audit(scope, args, cwd, progress.update).finally(progress.clear);

  const { explain, showGaps } = args;
  const view: View = { cwd, base: scope.base, top: gitRootOf(scope.base) ?? scope.base, explain, showGaps, ...PLAIN };
  const columns = host.stdout.isTTY ? host.stdout.columns : undefined;
  host.stdout.write(await render(args.format, result, { ...view, colour: wantsColour(host), columns }));
  // These formats have no place for the notes, and a job that fails must say why.
  if (args.format === 'sarif' || args.format === 'gitlab') {
    for (const note of result.notes) host.stderr.write(`${printable(note)}\n`);
  }
  for (const { format, file } of args.reports) writeReport(path.resolve(cwd, file), await render(format, result, view));
  return result.passed ? 0 : 1;
}

/** Runs the command and returns its exit status. */
export async function main(argv: string[], host: Host): Promise<number> {
  try {
    return await run(argv, host);
  } catch (error) {
    const isKnown = error instanceof UsageError || error instanceof SettingsError;
    const detail = error instanceof Error ? error.stack : String(error);
    host.stderr.write(`drain-audit: ${isKnown ? printable(error.message) : `internal error: ${detail}`}\n`);
    return 2;
  }
}
