import ms, { type StringValue } from 'ms';
import * as v from 'valibot';
import type { Preset } from './settings.js';

/** A mistake in the settings. Its message says where it is and names the key. */
export class SettingsError extends Error {
  override readonly name = 'SettingsError';
}

/** What validation needs to know of a rule. */
export interface RuleShape {
  readonly name: string;
  readonly options: Readonly<Record<string, unknown>>;
}

/** Node's timers overflow past this. */
const MAX_DURATION_MS = 2 ** 31 - 1;
const DURATION = 'must be a duration with a unit, such as "30s" or "500ms"';
const SEVERITY = 'must be "off", "warn" or "error"';

/** A bare number is refused: Kubernetes would mean seconds by it, and Node milliseconds. */
function duration(leastMs: number): v.GenericSchema<string, number> {
  return v.pipe(
    v.string(DURATION),
    v.regex(/[a-z]$/i, DURATION),
    v.transform((text) => (text === '' ? NaN : Math.round(ms(text as StringValue)))),
    v.number(DURATION),
    v.minValue(leastMs, `must be at least ${leastMs}ms`),
    v.maxValue(MAX_DURATION_MS, 'must be under 24 days'),
  );
}

function object<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const known = Object.keys(entries).join(', ') || 'none';
  return v.pipe(
    v.custom((input) => typeof input === 'object' && input !== null && !Array.isArray(input), 'must be an object'),
    v.strictObject(entries, ({ expected }) =>
      expected === 'never' ? `is not a known key (known: ${known})` : 'is required',
    ),
  );
}

function list<Output>(item: v.GenericSchema<unknown, Output>): v.GenericSchema<unknown, Output[]> {
  return v.array(item, 'must be a list');
}

function matching(pattern: RegExp, message: string): v.GenericSchema<string> {
  return v.pipe(v.string(message), v.regex(pattern, message));
}

const text = matching(/\S/, 'must be text');
const functionName = matching(
  /^#?[$\p{ID_Continue}]+(\.#?[$\p{ID_Continue}]+)*$/u,
  'must be a function\'s name, such as "onStop" or "lifecycle.onStop"',
);
const argumentIndex = v.custom<number>(
  (input) => Number.isInteger(input) && (input as number) >= 0,
  "must be an argument's position, counted from 0",
);

const ANALYSIS_KEYS = {
  grace: v.exactOptional(duration(1)),
  budget: v.exactOptional(duration(1)),
  slack: v.exactOptional(duration(0)),
  signals: v.exactOptional(
    v.pipe(
      list(
        v.picklist(
          ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGBREAK', 'SIGWINCH'],
          (issue) => `must be one of ${issue.expected}`,
        ),
      ),
      v.nonEmpty('must name at least one signal'),
    ),
  ),
  registrars: v.exactOptional(list(functionName)),
  boundingWrappers: v.exactOptional(
    list(
      object({
        name: functionName,
        work: v.optional(argumentIndex, 0),
        timeout: v.optional(argumentIndex, 1),
        onTimeout: v.optional(v.picklist(['reject', 'resolve'], 'must be "reject" or "resolve"'), 'reject'),
      }),
    ),
  ),
  intakeStops: v.exactOptional(list(functionName)),
  loggers: v.exactOptional(list(functionName)),
  exitFunctions: v.exactOptional(list(functionName)),
  successWords: v.exactOptional(list(text)),
  services: v.exactOptional(list(text)),
  deployments: v.exactOptional(list(object({ file: text, entry: text }))),
};

export type Severity = 'off' | 'warn' | 'error';

export interface RuleSetting {
  readonly severity: Severity;
  readonly options: Readonly<Record<string, boolean>>;
}

/** The keys that the analysis reads, with durations in milliseconds. */
export type AnalysisKeys = v.InferOutput<v.ObjectSchema<typeof ANALYSIS_KEYS, undefined>>;

/** ESLint has its own config for these, so only the audit reads them. */
interface AuditKeys {
  readonly preset?: Preset;
  readonly rules?: Readonly<Record<string, RuleSetting>>;
  readonly ignore?: readonly string[];
}

export type AllKeys = AnalysisKeys & AuditKeys;

function ruleSetting(rule: RuleShape): v.GenericSchema<unknown, RuleSetting> {
  const flag = v.exactOptional(v.boolean('must be true or false'));
  const options = object(Object.fromEntries(Object.keys(rule.options).map((name) => [name, flag])));
  return v.pipe(
    v.unknown(),
    v.transform((input): unknown[] => (Array.isArray(input) ? input : [input])),
    v.strictTuple(
      [v.picklist(['off', 'warn', 'error'], SEVERITY), v.optional(options, {})],
      'must be a severity, or [severity, options]',
    ),
    v.transform(([severity, chosen]) => ({ severity, options: chosen as Record<string, boolean> })),
  );
}

/** Spells the key that an issue is about as its place in the user's file, or as a flag. */
export type KeyNamer = (path: string) => string;

function parse<Output>(schema: v.GenericSchema<unknown, Output>, input: unknown, nameKey: KeyNamer): Output {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? [])
    // A rule's lone severity was wrapped in a list above, which the user never wrote.
    .filter(({ key }, depth, [top]) => !(top?.key === 'rules' && depth === 2 && key === 0))
    .map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  throw new SettingsError(`${nameKey(path.join(''))} ${issue.message}`);
}

export function parseAnalysisKeys(input: unknown, nameKey: KeyNamer): AnalysisKeys {
  return parse(object(ANALYSIS_KEYS), input, nameKey);
}

export function parseAllKeys(input: unknown, rules: readonly RuleShape[], nameKey: KeyNamer): AllKeys {
  const schema = object({
    ...ANALYSIS_KEYS,
    preset: v.exactOptional(v.picklist(['recommended', 'strict'], 'must be "recommended" or "strict"')),
    rules: v.exactOptional(
      object(Object.fromEntries(rules.map((rule) => [rule.name, v.exactOptional(ruleSetting(rule))]))),
    ),
    ignore: v.exactOptional(list(text)),
  });
  return parse(schema, input, nameKey) as AllKeys;
}
