import { parseArgs } from 'node:util';
import { RULES } from '../../rules/index.js';
import { parseAllKeys, type AllKeys } from '../settings/schema.js';
import { FORMAT_NAMES, type FormatName } from './formats/index.js';
import { UsageError } from './usage-error.js';

export const HELP = `Usage: drain-audit [paths...] [options]

Finds the faults in a Node.js service's shutdown code. The default path is ".".

What to check
  --preset <name>           recommended (default) or strict
  --rule <name>=<severity>  off, warn or error; repeatable
  --ignore <pattern>        skip files, written as in .gitignore; repeatable
  --grace <duration>        the platform's grace period, such as 30s
  --budget <duration>       the time limit that a fix writes, such as 25s

What to print
  --explain                 draw each service's stop as a timeline
  --show-gaps               list every gap, in every format
  --format <name>           text (default), json, sarif, github, gitlab or
                            markdown
  --report <format>=<file>  also write a report to a file; repeatable

Fixes
  --fix                     apply the safe fixes
  --fix-suggestions         also apply each suggestion that passes a rehearsal
  --fix-dry-run             print them as a diff and change nothing

When to fail
  --baseline <file>         accept the findings in this file
                            (default: the nearest drain-baseline.json)
  --update-baseline         record today's findings in the baseline
  --max-warnings <count>    fail on more warnings than this
  --fail-on-gaps            fail if something could not be seen

  -h, --help
  -v, --version

Exit status: 0 passed, 1 failed, 2 could not run.
`;

const FLAGS = {
  preset: { type: 'string' },
  rule: { type: 'string', multiple: true },
  ignore: { type: 'string', multiple: true },
  grace: { type: 'string' },
  budget: { type: 'string' },
  explain: { type: 'boolean', default: false },
  'show-gaps': { type: 'boolean', default: false },
  format: { type: 'string', default: 'text' },
  report: { type: 'string', multiple: true },
  fix: { type: 'boolean', default: false },
  'fix-suggestions': { type: 'boolean', default: false },
  'fix-dry-run': { type: 'boolean', default: false },
  baseline: { type: 'string' },
  'update-baseline': { type: 'boolean', default: false },
  'max-warnings': { type: 'string' },
  'fail-on-gaps': { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h', default: false },
  version: { type: 'boolean', short: 'v', default: false },
} as const;

export interface Arguments {
  readonly command: 'audit' | 'help' | 'version';
  readonly paths: readonly string[];
  readonly overrides: AllKeys;
  readonly explain: boolean;
  readonly showGaps: boolean;
  readonly format: FormatName;
  readonly reports: readonly { readonly format: FormatName; readonly file: string }[];
  readonly fix: 'off' | 'write' | 'dry-run';
  readonly fixesSuggestions: boolean;
  readonly baseline: string | undefined;
  readonly updateBaseline: boolean;
  readonly maxWarnings: number;
  readonly failOnGaps: boolean;
}

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS; allowPositionals: true }>>;

function parseFlags(args: string[]): Flags {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    const [cause] = (error as Error).message.split(/\.\s/);
    throw new UsageError(`${cause} (see --help)`, { cause: error });
  }
}

function parseFormat(name: string): FormatName {
  const format = FORMAT_NAMES.find((known) => known === name);
  if (!format) throw new UsageError(`"${name}" is not a format (known: ${FORMAT_NAMES.join(', ')})`);
  return format;
}

function splitPair(pair: string, usage: string): [string, string] {
  const [, left, right] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
  if (left === undefined || right === undefined) throw new UsageError(`write ${usage}, not "${pair}"`);
  return [left, right];
}

/** Spells a setting's key, such as `.ignore[0]`, as the flag that set it. */
function nameFlag(key: string): string {
  return key.replace(/^\.rules\./, '.rule ').replace(/^\.|\[\d+\]/g, (mark) => (mark === '.' ? '--' : ''));
}

function commandOf({ help, version }: Flags['values']): Arguments['command'] {
  if (help) return 'help';
  return version ? 'version' : 'audit';
}

function fixModeOf({ fix, 'fix-suggestions': suggests, 'fix-dry-run': isDryRun }: Flags['values']): Arguments['fix'] {
  if (isDryRun) return 'dry-run';
  return fix || suggests ? 'write' : 'off';
}

export function parseArguments(args: string[]): Arguments {
  const { values, positionals } = parseFlags(args);
  const { preset, grace, budget, ignore, explain, baseline, 'max-warnings': maxWarnings } = values;
  const rules = values.rule?.map((pair) => splitPair(pair.replace(/^drain\//, ''), '--rule <name>=<severity>'));
  const given = Object.entries({ preset, grace, budget, ignore, rules: rules && Object.fromEntries(rules) });
  const format = parseFormat(values.format);
  const reports = (values.report ?? []).map((pair) => {
    const [name, file] = splitPair(pair, '--report <format>=<file>');
    return { format: parseFormat(name), file };
  });

  if (values.fix && values['fix-dry-run']) throw new UsageError('choose one of --fix and --fix-dry-run');
  if (maxWarnings !== undefined && !/^\d+$/.test(maxWarnings)) {
    throw new UsageError('--max-warnings must be a whole number');
  }
  const formats = [format, ...reports.map((report) => report.format)];
  for (const flag of ['explain', 'fix-dry-run'] as const) {
    if (values[flag] && !formats.includes('text') && !formats.includes('json')) {
      throw new UsageError(`--${flag} needs the text or json format; add --report ${format}=<file> for ${format}`);
    }
  }

  return {
    command: commandOf(values),
    paths: positionals.length > 0 ? positionals : ['.'],
    overrides: parseAllKeys(Object.fromEntries(given.filter(([, value]) => value !== undefined)), RULES, nameFlag),
    explain,
    showGaps: values['show-gaps'] || values['fail-on-gaps'],
    format,
    reports,
    fix: fixModeOf(values),
    fixesSuggestions: values['fix-suggestions'],
    baseline,
    updateBaseline: values['update-baseline'],
    maxWarnings: Number(maxWarnings ?? Infinity),
    failOnGaps: values['fail-on-gaps'],
  };
}
