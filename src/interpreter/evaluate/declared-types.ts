/** Makes a value from a type annotation, where no caller is seen to supply one. */
import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import type { Machine } from '../machine.js';
import type { Scope } from '../scope.js';
import { ABSENT, ClassValue, Lazy, List, Thing, Unknown, type Stored, type Value } from '../values.js';
import { allocate, construct, constructorOf } from './classes.js';
import { findExport, importOf, isImportBinding, type ImportBinding } from './modules.js';
import { getProperty } from './properties.js';
import { readVariable, resultNow } from './variables.js';

export type Injected = TS.ParameterDeclaration | TS.PropertyDeclaration;
type Typed = Injected | TS.VariableDeclaration;

/** Types that leave their first argument's members as they are. */
const TRANSPARENT = new Set(['Readonly', 'Partial', 'Required', 'NonNullable', 'Pick', 'Omit', 'Awaited']);
const MAX_ALIASES = 8;

/** What a container gives for a parameter or field. Undefined leaves that to its declared type. */
export type Supply = (declaration: Injected, scope: Scope) => Value;

function fromHost(declaration: Injected, scope: Scope): Value {
  return scope.machine.host.provided(scope.machine, declaration);
}

/** Runs a class's constructor as a container would. Unless `isEager`, what it only stores is made when it is used. */
export function inject(type: ClassValue, self: Thing, supply: Supply, isEager: boolean): Thing {
  const { machine } = type.scope;
  let owner = type;
  while (!constructorOf(owner.node) && owner.parent instanceof ClassValue) owner = owner.parent;
  const constructor = constructorOf(owner.node);
  const parameters = constructor?.parameters ?? [];
  const isPutOff = (parameter: TS.ParameterDeclaration): boolean =>
    !isEager &&
    ts.isParameterPropertyDeclaration(parameter, parameter.parent) &&
    !constructor?.body?.getText().includes(parameter.name.text);
  const args = parameters.map((parameter) =>
    parameter.initializer || isPutOff(parameter)
      ? undefined
      : (supply(parameter, owner.scope) ?? ofDeclaredType(parameter, owner.scope)),
  );
  resultNow(type.scope, () => construct(machine, type, args, self));
  const put = (declaration: Injected, scope: Scope): void =>
    machine.journal.put(self.slots, declaration.name.getText(), lazily(declaration, scope, supply));
  for (const parameter of parameters) if (isPutOff(parameter) && !parameter.initializer) put(parameter, owner.scope);
  for (let one: Value = type; one instanceof ClassValue; one = one.parent)
    for (const field of one.node.members.filter(ts.isPropertyDeclaration))
      if (ts.getDecorators(field) && self.slots.get(field.name.getText()) instanceof Lazy) put(field, one.scope);
  return self;
}

/** The one object of a class that a container would inject. */
export function injectedInstance(type: ClassValue): Value {
  const { machine } = type.scope;
  if (machine.singletons.has(type)) return machine.singletons.get(type);
  return inject(
    type,
    machine.singleton(type, () => allocate(machine, type)),
    fromHost,
    false,
  );
}

function lazily(declaration: Typed | TS.PropertySignature, scope: Scope, supply?: Supply): Lazy {
  const key = `${scope.born}:${declaration.pos}`;
  const make = (): Value =>
    supply?.(declaration as Injected, scope) ?? ofType(declaration.type, scope, declaration, 0) ?? new Unknown();
  return new Lazy(() => scope.machine.singleton(key, () => resultNow(scope, make)));
}

/** What a field with no initialiser holds: nothing, unless a decorator injects it. */
export function injectedField(field: TS.PropertyDeclaration, scope: Scope): Stored {
  return ts.getDecorators(field) ? lazily(field, scope, fromHost) : undefined;
}

function ofMembers(members: readonly TS.TypeElement[], scope: Scope, origin: TS.Node): Thing {
  const own = scope.child(origin);
  const inherited = (name: string): Stored | typeof ABSENT => {
    const member = members.find((candidate) => (candidate.name as TS.Identifier | undefined)?.text === name);
    return member && ts.isPropertySignature(member) ? lazily(member, own) : ABSENT;
  };
  return Object.assign(new Thing(), { isOpen: true, origin, inherited });
}

/** An object of several types at once. A class or a library's type among them says the most. */
function merged(parts: readonly Value[]): Value {
  const things = parts.filter((part) => part instanceof Thing);
  const concrete = things.find(({ origin }) => !origin || ts.isClassLike(origin));
  if (concrete || things.length < 2) return concrete ?? things[0];
  const inherited = (name: string): Stored | typeof ABSENT =>
    things.map((thing) => thing.inherited?.(name, thing)).find((member) => member !== ABSENT) ?? ABSENT;
  return Object.assign(new Thing(), { isOpen: true, origin: things[0]?.origin, inherited });
}

/** An object of a type that is imported from a package. */
function ofPackage(
  machine: Machine,
  binding: ImportBinding,
  [name = '', ...rest]: readonly string[],
  at: TS.Node,
): Value {
  const { specifier, imported } = importOf(binding);
  const instance = (typeName: string): Value => machine.host.instanceOf(machine, specifier, typeName, at);
  const member = rest.at(-1);
  if (member !== undefined) return instance(member);
  return (imported === 'default' ? instance(name) : undefined) ?? instance(imported);
}

function ofName(scope: Scope, names: readonly string[], at: TS.Node, aliases: number, onlyLibraries: boolean): Value {
  const { machine } = scope;
  const [name = '', ...rest] = names;
  const owner = scope.owner(name);
  const declaration = owner && declarationsOf(owner.node).get(name);
  if (!owner || !declaration || aliases > MAX_ALIASES) return undefined;
  if (isImportBinding(declaration)) {
    const { specifier, imported } = importOf(declaration);
    const file = machine.program.resolve(specifier, declaration.getSourceFile().fileName);
    if (!file) return ofPackage(machine, declaration, names, at);
    const found = onlyLibraries
      ? undefined
      : findExport(machine, file, imported === '*' ? (rest.shift() ?? '') : imported);
    return found && 'scope' in found ? ofName(found.scope, [found.name, ...rest], at, aliases + 1, false) : undefined;
  }
  if (ts.isTypeAliasDeclaration(declaration)) return ofType(declaration.type, owner, at, aliases + 1, onlyLibraries);
  if (onlyLibraries) return undefined;
  if (ts.isInterfaceDeclaration(declaration)) return ofMembers(declaration.members, owner, declaration);
  const type = rest.reduce((value, key) => getProperty(machine, value, key), readVariable(owner, name));
  return type instanceof ClassValue ? injectedInstance(type) : undefined;
}

function ofType(
  type: TS.TypeNode | undefined,
  scope: Scope,
  at: TS.Node,
  aliases: number,
  onlyLibraries = false,
): Value {
  if (!type) return undefined;
  const inner = (node: TS.TypeNode | undefined): Value => ofType(node, scope, at, aliases, onlyLibraries);
  const listOf = (node: TS.TypeNode | undefined): Value => {
    const element = inner(node);
    return element && new List([element]);
  };
  if (ts.isParenthesizedTypeNode(type) || ts.isTypeOperatorNode(type)) return inner(type.type);
  if (ts.isIntersectionTypeNode(type)) return merged(type.types.map(inner));
  if (ts.isUnionTypeNode(type)) return type.types.reduce<Value>((found, part) => found ?? inner(part), undefined);
  if (ts.isArrayTypeNode(type)) return listOf(type.elementType);
  if (ts.isTypeLiteralNode(type)) return onlyLibraries ? undefined : ofMembers(type.members, scope, type);
  if (!ts.isTypeReferenceNode(type)) return undefined;
  const name = type.typeName.getText();
  if (TRANSPARENT.has(name)) return inner(type.typeArguments?.[0]);
  if (name === 'Array' || name === 'ReadonlyArray') return listOf(type.typeArguments?.[0]);
  return ofName(scope, name.split('.'), at, aliases, onlyLibraries);
}

/** A value for something that nobody is seen to supply, as far as its declared type tells. */
export function ofDeclaredType(declaration: Typed, scope: Scope): Value {
  return ofType(declaration.type, scope, declaration, 0) ?? new Unknown();
}

/** An unknown value turns out to be a library's object where the code says so. */
export function refineByType(value: Unknown, declaration: Typed, scope: Scope): Value {
  if (!declaration.type || value.facts.likely || value.facts.isPending) return value;
  const key = `typed:${value.born}`;
  const { singletons, journal } = scope.machine;
  const refined = singletons.get(key) ?? ofType(declaration.type, scope, declaration, 0, true);
  if (refined) journal.put(singletons, key, refined);
  return refined ?? value;
}
