/** Libraries that give a setting its default. Each value is an unknown that is probably that default. */
import ms from 'ms';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { copyProperties, getProperty, ownKeys } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { isControl } from '../../interpreter/outcome.js';
import {
  Callable,
  Lazy,
  Native,
  Thing,
  Unknown,
  isHidden,
  isPrimitive,
  likely,
  probably,
  record,
  settledUnknown,
  type Behaviour,
  type Stored,
  type Value,
} from '../../interpreter/values.js';
import { compute, furnish, namespace, natives, uniformLibrary } from './natives.js';
import { environment } from './process.js';

export function milliseconds(value: Value): Value {
  return compute([value], (given: string | number) =>
    typeof given === 'string' && given && given.length < 100 ? ms(given as ms.StringValue) : given,
  );
}

function orDefault(given: Value, fallback: Value): Value {
  if (isHidden(given)) return given;
  const known = given instanceof Unknown && likely(given) === given ? undefined : likely(given);
  if (known === undefined) {
    if (fallback === undefined) return settledUnknown();
    return isPrimitive(likely(fallback)) ? probably(fallback) : fallback;
  }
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

/** A zod or Joi schema. A method that is not listed only narrows what is valid, and leaves the value as it is. */
class Schema extends Thing {
  constructor(
    readonly parse: Parser,
    readonly shape?: Value,
  ) {
    super();
    this.inherited = memberOfSchema;
  }
}

function memberOfSchema(name: string, self: Thing): Stored {
  if (name === 'shape') return (self as Schema).shape;
  return name === 'then' ? undefined : (SCHEMA_METHODS.get(name) ?? SAME_SCHEMA);
}

function parseWith(schema: Value, input: Value): Value {
  return schema instanceof Schema ? schema.parse(input) : settledUnknown();
}

function objectSchema(machine: Machine, shape: Value): Schema {
  return new Schema(
    (input) =>
      mapFields(machine, shape, (field, key) => parseWith(field, input ? getProperty(machine, input, key) : undefined)),
    shape,
  );
}

function apply(machine: Machine, callback: Value, input: Value): Value {
  const result = callValue(machine, callback, undefined, [input]);
  return isControl(result) ? settledUnknown() : result;
}

const withDefault: Behaviour = ({ machine, self, args: [given] }) =>
  new Schema((input) => {
    const fallback = given instanceof Callable ? apply(machine, given, undefined) : given;
    return parseWith(self, fallback instanceof Thing ? (input ?? fallback) : orDefault(input, fallback));
  });

const extend: Behaviour = ({ machine, self, args: [more] }) => {
  const wider = new Thing();
  for (const part of [self, more]) copyProperties(machine, wider, part instanceof Schema ? part.shape : part);
  return objectSchema(machine, wider);
};

const SAME_SCHEMA = new Native(({ self }) => self);

const SCHEMA_METHODS = natives({
  default: withDefault,
  prefault: withDefault,
  catch: withDefault,
  extend,
  merge: extend,
  and: extend,
  keys: extend,
  transform: ({ machine, self, args }) => new Schema((input) => apply(machine, args[0], parseWith(self, input))),
  pipe: ({ self, args }) => new Schema((input) => parseWith(args[0], parseWith(self, input))),
  parse: ({ self, args }) => parseWith(self, args[0]),
  safeParse: ({ self, args }) => record({ success: true, data: parseWith(self, args[0]) }),
  validate: ({ self, args }) => record({ value: parseWith(self, args[0]) }),
});

export function schemaLibrary(): Thing {
  const asIs: Parser = (input) => (likely(input) === undefined ? settledUnknown() : input);
  const anySchema = new Native(() => new Schema(asIs));
  const number: Behaviour = () => new Schema((input) => compute([asIs(input)], Number));
  const object: Behaviour = ({ machine, args }) => objectSchema(machine, args[0]);
  const library = uniformLibrary(['z', 'coerce', 'default'], () => anySchema);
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
  const library = uniformLibrary(['default'], () => new Native(({ args }) => args[0]));
  return furnish(library, { cleanEnv });
}

export function convict(machine: Machine): Native {
  function read(schema: Value): Value {
    if (!(schema instanceof Thing)) return probably(schema);
    if (!schema.has('default')) return mapFields(machine, schema, read);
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
