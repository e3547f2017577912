import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { hasModifier, isFunction } from '../../source/syntax.js';
import type { Machine } from '../machine.js';
import { bind, each, type Abrupt, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { ClassValue, Closure, Native, Thing, Unknown, type Value } from '../values.js';
import { callValue, descend, enter, runBody } from './calls.js';
import { injectedField, refineByType } from './declared-types.js';
import { defineAccessor, evaluate, keyOfName } from './expressions.js';
import { getProperty } from './properties.js';
import { readVariable } from './variables.js';

function isStatic(member: TS.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
}

export const constructorOf = memoise((node: TS.ClassLikeDeclaration): TS.ConstructorDeclaration | undefined =>
  node.members.filter(ts.isConstructorDeclaration).find((member) => member.body),
);

function defineMethods(type: ClassValue): Outcome<unknown> {
  return each(type.node.members, (member) => {
    if (!member.name || !isFunction(member)) return undefined;
    return bind(keyOfName(member.name, type.scope), (key) => {
      const holder = isStatic(member) ? type : type.instancePrototype;
      const closure = new Closure(member, type.scope);
      closure.home = type;
      if (key !== undefined)
        holder.slots.set(key, ts.isAccessor(member) ? defineAccessor(holder, key, closure) : closure);
    });
  });
}

/** Runs the initialisers of a class's own static or instance fields. */
function defineFields(type: ClassValue, self: Thing): Outcome<unknown> {
  const { machine } = type.scope;
  const scope = type.scope.child(type.node, { self, args: [], callee: undefined, home: type });
  return each(type.node.members, (member) => {
    if (isStatic(member) !== (self === type)) return undefined;
    if (ts.isClassStaticBlockDeclaration(member)) return runBody(member.body, scope);
    if (!ts.isPropertyDeclaration(member)) return undefined;
    return bind(keyOfName(member.name, scope), (key = '') => {
      if (!member.initializer)
        return self.has(key) || machine.journal.put(self.slots, key, injectedField(member, scope));
      return bind(evaluate(member.initializer, scope), (value) =>
        machine.journal.put(self.slots, key, value instanceof Unknown ? refineByType(value, member, scope) : value),
      );
    });
  });
}

export function evaluateClass(node: TS.ClassLikeDeclaration, outer: Scope): Outcome {
  const base = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  return bind(base && evaluate(base, outer), (parent) => {
    const scope = outer.child(node);
    const type = new ClassValue(node, scope, base ? (parent ?? new Unknown()) : undefined);
    if (node.name) scope.slots.set(node.name.text, type);
    type.origin = node;
    type.slots.set('name', node.name?.text ?? '').set('prototype', type.instancePrototype);
    type.instancePrototype.slots.set('constructor', type);
    if (parent instanceof ClassValue) type.prototype = parent;
    if (parent instanceof ClassValue || parent instanceof Closure)
      type.instancePrototype.prototype = getProperty(outer.machine, parent, 'prototype') as Thing;
    return bind(defineMethods(type), () => bind(defineFields(type, type), () => type));
  });
}

function defineParameterProperties(type: ClassValue, scope: Scope, self: Thing): void {
  const constructor = constructorOf(type.node);
  for (const parameter of constructor?.parameters ?? [])
    if (ts.isParameterPropertyDeclaration(parameter, constructor as TS.Node))
      scope.machine.journal.put(self.slots, parameter.name.text, scope.slots.get(parameter.name.text));
}

/** Runs the constructor of `type`, which may be any value, on an object that exists already. */
function initialise(machine: Machine, type: Value, self: Thing, args: readonly Value[]): Outcome<unknown> {
  if (type instanceof Native) return type.behaviour({ machine, self, args, isSuper: true });
  if (type instanceof Closure) return callValue(machine, type, self, args);
  if (!(type instanceof ClassValue)) return machine.journal.set(self, 'isOpen', true);
  const constructor = constructorOf(type.node);
  if (!constructor)
    return bind(type.parent && initialise(machine, type.parent, self, args), () => defineFields(type, self));
  return bind(enter(new Closure(constructor, type.scope), self, args, type), (scope) => {
    defineParameterProperties(type, scope, self);
    return bind(type.parent ? undefined : defineFields(type, self), () => runBody(constructor.body as TS.Block, scope));
  });
}

/** Does what `super(…)` does. */
export function constructParent(scope: Scope, args: readonly Value[]): Outcome {
  const { self, home } = scope.frame;
  if (!home || !(self instanceof Thing)) return undefined;
  return bind(initialise(scope.machine, home.parent, self, args), () => bind(defineFields(home, self), () => self));
}

/** An object of a class, before its constructor has run. */
export function allocate(machine: Machine, type: ClassValue | Closure): Thing {
  const prototype = getProperty(machine, type, 'prototype');
  return Object.assign(new Thing(), {
    origin: type.node,
    prototype: prototype instanceof Thing ? prototype : undefined,
  });
}

export function construct(machine: Machine, type: Value, args: readonly Value[], allocated?: Thing): Value | Abrupt {
  if (!(type instanceof ClassValue) && !(type instanceof Closure)) return callValue(machine, type, undefined, args);
  const self = allocated ?? allocate(machine, type);
  return descend(machine, type.node, () =>
    bind(initialise(machine, type, self, args), (result) =>
      result instanceof Thing && !type.prototype && !(type as ClassValue).parent ? result : self,
    ),
  );
}

/** The class that a declaration in a loaded file stands for. */
export function classDeclaredBy(node: TS.ClassLikeDeclaration, scope: Scope): ClassValue | undefined {
  const value =
    node.name && ts.isClassDeclaration(node) ? readVariable(scope, node.name.text) : evaluateClass(node, scope);
  return value instanceof ClassValue ? value : undefined;
}
