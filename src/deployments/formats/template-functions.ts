import { stringify } from 'yaml';
import { isKnown, merge, Tree, UNKNOWN } from './tree.js';

/** A function gives one of its arguments, which keeps its line, or a new value. */
type TemplateFunction = (...args: Tree[]) => Tree | Tree['value'];

const MAX_INDENT = 200;

/** Whether Go counts a value as true. Undefined if the value is unknown. */
export function truthOf({ value }: Tree): boolean | undefined {
  if (value === UNKNOWN) return undefined;
  if (value instanceof Map) return value.size > 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function textOf(tree: Tree): string {
  return tree.text ?? '';
}

/** A function that has no answer unless all its arguments are known. */
function strict(compute: TemplateFunction): TemplateFunction {
  return (...args) => (args.every((arg) => isKnown(textOf(arg))) ? compute(...args) : UNKNOWN);
}

function numeric(compute: (a: number, b: number) => number | boolean): TemplateFunction {
  return strict((...args) => args.map(({ value }) => Number(value ?? 0)).reduce((a, b) => compute(a, b) as number));
}

function indented(width: Tree, text: Tree): string {
  return textOf(text).replace(/^/gm, ' '.repeat(Math.min(Math.abs(Number(width.value)) || 0, MAX_INDENT)));
}

const last: TemplateFunction = (...args) => args.at(-1);

/** Go's `or` and `and`: the first argument that has this truth, else the first that may have it, else the last. */
function firstThatIs(truth: boolean): TemplateFunction {
  return (...args) =>
    args.find((arg) => truthOf(arg) === truth) ?? args.find((arg) => truthOf(arg) === undefined) ?? args.at(-1);
}

const ternary: TemplateFunction = (yes, no, test) => {
  const truth = truthOf(test);
  if (truth === undefined) return UNKNOWN;
  return truth ? yes : no;
};

/** Each function with the number of arguments that it needs. Any other call gives an unknown value. */
const FUNCTIONS: Record<string, readonly [number, TemplateFunction]> = {
  default: [2, (fallback, value) => (truthOf(value) === false ? fallback : value)],
  coalesce: [1, firstThatIs(true)],
  or: [1, firstThatIs(true)],
  and: [1, firstThatIs(false)],
  not: [1, strict((value) => !truthOf(value))],
  empty: [1, strict((value) => !truthOf(value))],
  ternary: [3, ternary],
  eq: [2, strict((first, ...others) => others.some((other) => other.text === first.text))],
  ne: [2, strict((first, second) => first.text !== second.text)],
  gt: [2, numeric((a, b) => a > b)],
  ge: [2, numeric((a, b) => a >= b)],
  lt: [2, numeric((a, b) => a < b)],
  le: [2, numeric((a, b) => a <= b)],
  add: [1, numeric((a, b) => a + b)],
  sub: [2, numeric((a, b) => a - b)],
  mul: [1, numeric((a, b) => a * b)],
  div: [2, numeric((a, b) => Math.trunc(a / b))],
  max: [1, numeric(Math.max)],
  min: [1, numeric(Math.min)],
  required: [2, (_, value) => (value.exists && value.value !== '' ? value : UNKNOWN)],
  ...Object.fromEntries(['int', 'int64', 'float64', 'toString', 'deepCopy', 'trunc'].map((name) => [name, [1, last]])),
  tpl: [1, (text) => text.mapText((each) => each.replace(/\{\{[^{}]*\}\}/g, UNKNOWN))],
  quote: [1, (value) => JSON.stringify(textOf(value))],
  squote: [1, (value) => `'${textOf(value)}'`],
  lower: [1, (value) => textOf(value).toLowerCase()],
  upper: [1, (value) => textOf(value).toUpperCase()],
  trim: [1, (value) => textOf(value).trim()],
  trimSuffix: [
    2,
    (end, value) =>
      textOf(end) && textOf(value).endsWith(textOf(end)) ? textOf(value).slice(0, -textOf(end).length) : value,
  ],
  replace: [3, (from, to, value) => textOf(value).split(textOf(from)).join(textOf(to))],
  contains: [2, strict((part, whole) => textOf(whole).includes(textOf(part)))],
  print: [1, (...args) => args.map(textOf).join('')],
  printf: [1, (format, ...args) => textOf(format).replace(/%[svdq]/g, () => args.shift()?.text ?? '')],
  indent: [2, indented],
  nindent: [2, (width, text) => `\n${indented(width, text)}`],
  toYaml: [1, (value) => stringify(value.toJSON() ?? null, { lineWidth: 0 }).trimEnd()],
  toJson: [1, (value) => JSON.stringify(value.toJSON() ?? null)],
  list: [0, (...items) => items],
  dict: [
    0,
    (...pairs) =>
      new Map(
        pairs.flatMap((key, index) => (index % 2 === 0 && pairs[index + 1] ? [[textOf(key), pairs[index + 1]!]] : [])),
      ),
  ],
  index: [1, (from, ...keys) => from.get(...keys.map(textOf))],
  get: [2, (from, key) => from.get(textOf(key))],
  hasKey: [2, strict((from, key) => from.get(textOf(key)).value !== undefined)],
  merge: [1, (...maps) => maps.reduceRight((base, over) => merge(base, over))],
  mergeOverwrite: [1, (...maps) => maps.reduce((base, over) => merge(base, over))],
};

/** Calls one of Helm's functions. A new value takes the line of the last argument, which a pipeline passed along. */
export function callFunction(name: string, args: readonly Tree[], at: Tree['at']): Tree {
  const [arity, compute] = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name]! : [Infinity];
  const result = compute && args.length >= arity ? compute(...args) : UNKNOWN;
  return result instanceof Tree ? result : new Tree(args.at(-1)?.at ?? at, result);
}
