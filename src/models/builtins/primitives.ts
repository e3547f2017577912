import { truthOf } from '../../interpreter/evaluate/conditions.js';
import { joinText } from '../../interpreter/evaluate/operators.js';
import { SIZE_LIMITS } from '../../interpreter/limits.js';
import { render } from '../../interpreter/render.js';
import {
  isPrimitive,
  likely,
  List,
  nextSerial,
  settledUnknown,
  Unknown,
  type Behaviour,
  type Native,
  type Primitive,
  type Thing,
  type Value,
} from '../../interpreter/values.js';
import { builtinClass, compute, namespace, natives, pure } from './natives.js';

/** Methods whose cost is bounded by their input. None takes a pattern, so nothing of the user's is ever executed. */
const TEXT_METHODS = [
  'at',
  'charAt',
  'endsWith',
  'includes',
  'indexOf',
  'lastIndexOf',
  'slice',
  'startsWith',
  'substring',
  'toLowerCase',
  'toUpperCase',
  'trim',
  'trimEnd',
  'trimStart',
  'toString',
  'valueOf',
  'localeCompare',
] as const;

const textMethod =
  (name: (typeof TEXT_METHODS)[number]): Behaviour =>
  ({ self, args }) =>
    compute([self, ...args], (text: Primitive, ...rest: never[]) =>
      (String(text)[name] as (...inputs: never[]) => Primitive)(...rest),
    );

export const PRIMITIVE_METHODS = natives({
  ...Object.fromEntries(TEXT_METHODS.map((name) => [name, textMethod(name)])),
  concat: ({ self, args }) => joinText([self, ...args]),
  toFixed: ({ self }) => compute([self], (value: Primitive) => String(Math.round(Number(value)))),
  split: ({ self, args: [separator] }) => {
    const text = likely(self);
    return typeof text === 'string' && typeof separator === 'string'
      ? new List(text.split(separator, SIZE_LIMITS.collectionSize))
      : settledUnknown();
  },
});

export function numberClass(): Native {
  const { isFinite, isInteger, isNaN, isSafeInteger, parseFloat, parseInt } = Number;
  const functions = Object.entries({ isFinite, isInteger, isNaN, isSafeInteger, parseFloat, parseInt });
  const type = builtinClass(
    'Number',
    pure(Number),
    Object.fromEntries(functions.map(([name, operation]) => [name, pure(operation)])),
  );
  type.slots.set('POSITIVE_INFINITY', Infinity).set('MAX_SAFE_INTEGER', Number.MAX_SAFE_INTEGER);
  return type;
}

export function stringClass(): Native {
  return builtinClass('String', ({ args }) => joinText(args.slice(0, 1)));
}

export function booleanClass(): Native {
  return builtinClass('Boolean', ({ args: [value] }) => truthOf(value) ?? value);
}

export function symbolClass(): Native {
  const type = builtinClass('Symbol', () => `@@${nextSerial()}`, { for: ({ args }) => `@@for:${render(args[0])}` });
  type.inherited = (name) => `@@${name}`;
  return type;
}

export function mathObject(): Thing {
  const names = ['abs', 'ceil', 'floor', 'max', 'min', 'pow', 'round', 'sign', 'sqrt', 'trunc'] as const;
  return namespace(Object.fromEntries(names.map((name) => [name, pure(Math[name])])));
}

export function jsonObject(): Thing {
  const stringify = (value: Value): Value => {
    if (isPrimitive(value)) return JSON.stringify(value);
    return value instanceof Unknown ? settledUnknown() : joinText([value]);
  };
  return namespace({ stringify: ({ args }) => stringify(args[0]) });
}
