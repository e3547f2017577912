/** Libraries that give a setting its default. Each value is an unknown that is probably that default. */
import ms from 'ms';
import { callValue } from '../rehearsal/evaluate/calls.js';
import { copyProperties, getProperty, ownKeys } from '../rehearsal/evaluate/properties.js';
import type { Machine } from '../rehearsal/machine.js';
import { isControl } from '../rehearsal/outcome.js';
import {
  Callable,
  Lazy,
  Native,
  Thing,
  Unknown,
  isPrimitive,
  likely,
  probably,
  record,
  settledUnknown,
  type Behaviour,
  type Value,
} from '../rehearsal/values.js';
import { compute, furnish, namespace } from './natives.js';
import { environment } from './process.js';

export function milliseconds(value: Value): Value {
  return compute([value], (given: string | number) =>
    typeof given === 'string' && given && given.length < 100 ? ms(given as ms.StringValue) : given,
  );
}

function orDefault(given: Value, fallback: Value): Value {
  const known = given instanceof Unknown && likely(given) === given ? undefined : likely(given);
  if (known === undefined)
    return fallback === undefined ? settledUnknown() : isPrimitive(likely(fallback)) ? probably(fallback) : fallback;
  return typeof known === 'string' && typeof likely(fallback) === 'number' ? probably(Number(known)) : given;
}

/** An object each of whose fields is worked out when it is read. */
function mapFields(machine: Machine, shape: Value, read: (field: Value, key: string) => Value): Thing {
  const result = Object.assign(new Thing(), { isOpen: true });
  if (shape instanceof Thing)
    for (const key of ownKeys(shape))
      result.slots.set(key, new Lazy(() => read(getProperty(machine, shape, key), key)));
  return result;
}

type Parser = (input: Value) => Value;

const parsers = new WeakMap<Thing, Parser>();

function parseWith(schema: Value, input: Value): Value {
  const parse = schema instanceof Thing && parsers.get(schema);
  return parse ? parse(input) : settledUnknown();
}

function objectSchema(machine: Machine, shape: Value): Thing {
  const parse: Parser = (input) =>
    mapFields(machine, shape, (field, key) => parseWith(field, input ? getProperty(machine, input, key) : undefined));
  const extend: Behaviour = ({ args: [more] }) => {
    const wider = new Thing();
    for (const part of [shape, more instanceof Thing && parsers.has(more) ? getProperty(machine, more, 'shape') : more])
      copyProperties(machine, wider, part);
    return objectSchema(machine, wider);
  };
  return furnish(schemaOf(machine, parse), { extend, merge: extend }, { shape });
}

/** A zod or Joi schema. A method that is not listed only narrows what is valid, and leaves the value as it is. */
function schemaOf(machine: Machine, parse: Parser): Thing {
  const apply = (callback: Value, input: Value): Value => {
    const result = callValue(machine, callback, undefined, [input]);
    return isControl(result) ? settledUnknown() : result;
  };
  const withDefault: Behaviour = ({ args: [given] }) =>
    schemaOf(machine, (input) => {
      const fallback = given instanceof Callable ? apply(given, undefined) : given;
      return parse(fallback instanceof Thing ? (input ?? fallback) : orDefault(input, fallback));
    });
  const schema = new Thing();
  parsers.set(schema, parse);
  schema.inherited = (name) => (name === 'then' ? undefined : new Native(() => schema));
  return furnish(schema, {
    default: withDefault,
    prefault: withDefault,
    catch: withDefault,
    transform: ({ args }) => schemaOf(machine, (input) => apply(args[0], parse(input))),
    pipe: ({ args }) => schemaOf(machine, (input) => parseWith(args[0], parse(input))),
    parse: ({ args }) => parse(args[0]),
    safeParse: ({ args }) => record({ success: true, data: parse(args[0]) }),
    validate: ({ args }) => record({ value: parse(args[0]) }),
  });
}

export function schemaLibrary(machine: Machine): Thing {
  const asIs: Parser = (input) => (likely(input) === undefined ? settledUnknown() : input);
  const number: Behaviour = () => schemaOf(machine, (input) => compute([asIs(input)], Number));
  const library = new Thing();
  library.inherited = (name) =>
    /^(z|coerce|default)$/.test(name)
      ? library
      : name === 'then'
        ? undefined
        : new Native(() => schemaOf(machine, asIs));
  const object: Behaviour = ({ args }) => {
    const schema = objectSchema(machine, args[0]);
    schema.slots.set('keys', schema.slots.get('extend'));
    return schema;
  };
  return furnish(library, {
    object,
    strictObject: object,
    looseObject: object,
    number,
    int: number,
    preprocess: ({ args }) => args[1],
  });
}

export function envalid(machine: Machine): Thing {
  const cleanEnv: Behaviour = ({ args: [input, specs] }) =>
    mapFields(machine, specs, (spec, key) =>
      orDefault(
        getProperty(machine, input, key),
        spec instanceof Thing ? getProperty(machine, spec, 'default') : undefined,
      ),
    );
  const library = new Thing();
  library.inherited = (name) =>
    name === 'default' ? library : name === 'then' ? undefined : new Native(({ args }) => args[0]);
  return furnish(library, { cleanEnv });
}

export function convict(machine: Machine): Native {
  function read(schema: Value): Value {
    if (!(schema instanceof Thing)) return probably(schema);
    if (!schema.slots.has('default')) return mapFields(machine, schema, read);
    const variable = getProperty(machine, schema, 'env');
    const value = orDefault(
      typeof variable === 'string' ? getProperty(machine, environment(machine), variable) : undefined,
      getProperty(machine, schema, 'default'),
    );
    return getProperty(machine, schema, 'format') === 'duration' ? milliseconds(value) : value;
  }
  const create: Behaviour = ({ args: [schema] }) => {
    const get: Behaviour = ({ args: [path] }) =>
      typeof path === 'string'
        ? path.split('.').reduce((value, key) => getProperty(machine, value, key), read(schema))
        : read(schema);
    const chain: Behaviour = ({ self }) => self;
    return namespace({ get, getProperties: () => read(schema), validate: chain, load: chain, loadFile: chain });
  };
  return furnish(new Native(create), {});
}
