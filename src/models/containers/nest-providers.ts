/** What a NestJS application gives for a token: a class's one object, or what a custom provider makes. */
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { classDeclaredBy } from '../../interpreter/evaluate/classes.js';
import { injectedInstance, ofDeclaredType } from '../../interpreter/evaluate/declared-types.js';
import { loadModule } from '../../interpreter/evaluate/modules.js';
import { awaiting } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import { resultNow, valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind } from '../../interpreter/outcome.js';
import { scopeAround, type Scope } from '../../interpreter/scope.js';
import { ClassValue, Closure, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { STARTUP } from '../../shutdown/notes.js';
import type { Provider, Wiring } from '../../shutdown/program.js';
import { fieldOf } from '../../source/classes.js';
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { keyOf, type Site } from '../../source/site.js';
import { contains, isFunction, unwrap } from '../../source/syntax.js';
import { bareToken } from './tokens.js';

/** An application that start-up has made. */
export class Application extends Thing {
  constructor(
    readonly wiring: Wiring,
    /** What the program knows as `app`. */
    readonly app: Value,
    readonly site: Site,
  ) {
    super();
  }
}

/** Of several applications the last is the service: one before it only reads the configuration, or migrates. */
export function applicationOf({ singletons }: Machine): Application | undefined {
  return singletons.get('application') as Application | undefined;
}

export function noteApplication(machine: Machine, app: Value, root: Value): void {
  const type = root instanceof Thing && !(root instanceof ClassValue) ? getProperty(machine, root, 'module') : root;
  if (type instanceof ClassValue && !machine.run)
    machine.journal.put(
      machine.singletons,
      'application',
      new Application(machine.program.wiringOf(type.node), app, machine.site),
    );
}

function scopeOf(machine: Machine, node: TS.Node): Scope | undefined {
  const module = loadModule(machine, node.getSourceFile().fileName);
  return module && scopeAround(node, module.scope, new Unknown());
}

export function instanceOf(machine: Machine, node: TS.ClassLikeDeclaration): Value {
  const scope = scopeOf(machine, node);
  const type = scope && classDeclaredBy(node, scope);
  return type && injectedInstance(type);
}

/** A token is known by how it is written, as working out every provider's would load every module. */
function spellingOf(token: TS.Node): string {
  const bare = unwrap(token as TS.Expression);
  return ts.isStringLiteralLike(bare) ? bare.text : bare.getText();
}

const literalsByToken = memoise(({ modules }: Wiring) => {
  const index = new Map<string, TS.ObjectLiteralExpression[]>();
  for (const { literal } of modules.flatMap(({ providers }) => providers)) {
    const spelling = literal && spellingOf(fieldOf(literal, 'provide') as TS.Node);
    if (literal && spelling) index.set(spelling, [...(index.get(spelling) ?? []), literal]);
  }
  return index;
});

/** Of the modules that provide one token, the asker's own comes first. Between others there is no telling. */
function literalFor(wiring: Wiring, token: TS.Expression): TS.ObjectLiteralExpression | undefined {
  const literals = [...new Set(literalsByToken(wiring).get(spellingOf(token)))];
  if (literals.length <= 1) return literals[0];
  const asks = ({ type, literal }: Provider): boolean => [type, literal].some((node) => node && contains(node, token));
  const home = wiring.modules.find(({ providers }) => providers.some(asks));
  return literals.findLast((literal) => home?.providers.some((provider) => provider.literal === literal));
}

function ofToken(token: TS.Expression, scope: Scope): Value {
  const custom = customProviderOf(scope.machine, token);
  const type = custom === undefined ? valueNow(token, scope) : undefined;
  return type instanceof ClassValue ? injectedInstance(type) : custom;
}

function fromFactory(literal: TS.ObjectLiteralExpression, node: TS.Node, scope: Scope): Value {
  const { machine } = scope;
  const factory = isFunction(node) ? new Closure(node, scope) : valueNow(node as TS.Expression, scope);
  const list = fieldOf(literal, 'inject');
  const args = (list && ts.isArrayLiteralExpression(list) ? list.elements : []).map((token, index) => {
    const given = ofToken(bareToken(token), scope);
    const parameter = factory instanceof Closure ? factory.node.parameters[index] : undefined;
    return given ?? (parameter ? ofDeclaredType(parameter, (factory as Closure).scope) : new Unknown());
  });
  return resultNow(
    scope,
    () => bind(callValue(machine, factory, undefined, args), (made) => awaiting(machine, made)),
    at(STARTUP, { node: fieldOf(literal, 'provide') as TS.Node, caller: undefined }),
  );
}

function make(literal: TS.ObjectLiteralExpression, scope: Scope): Value {
  const [factory, value, type, other] = ['useFactory', 'useValue', 'useClass', 'useExisting'].map(
    (key) => fieldOf(literal, key) as TS.Expression | undefined,
  );
  if (factory) return fromFactory(literal, factory, scope);
  if (value) return valueNow(value, scope);
  if (other) return ofToken(other, scope);
  const made = type && valueNow(type, scope);
  return made instanceof ClassValue ? injectedInstance(made) : undefined;
}

export function madeBy(machine: Machine, literal: TS.ObjectLiteralExpression): Value {
  const key = `provider:${keyOf({ node: literal, caller: undefined }, 1)}`;
  const { singletons, journal } = machine;
  if (singletons.has(key)) return singletons.get(key);
  // Two providers that ask for each other find nothing the second time round.
  journal.put(singletons, key, undefined);
  const scope = scopeOf(machine, literal);
  journal.put(singletons, key, scope && make(literal, scope));
  return singletons.get(key);
}

/** Undefined where no custom provider has the token, or what it makes cannot be seen. */
export function customProviderOf(machine: Machine, token: TS.Expression): Value {
  const wiring = applicationOf(machine)?.wiring;
  const literal = wiring && literalFor(wiring, token);
  const value = literal && madeBy(machine, literal);
  return value instanceof Unknown && !value.facts.likely && !value.facts.isForeign ? undefined : value;
}
