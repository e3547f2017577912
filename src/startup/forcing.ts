/** Runs code that no start-up is seen to call, with stand-ins for what a caller would pass. */
import { callValue, from } from '../interpreter/evaluate/calls.js';
import { classDeclaredBy } from '../interpreter/evaluate/classes.js';
import { injectedInstance, ofDeclaredType } from '../interpreter/evaluate/declared-types.js';
import { loadModule } from '../interpreter/evaluate/modules.js';
import { execute } from '../interpreter/evaluate/statements.js';
import { evaluate } from '../interpreter/evaluate/expressions.js';
import type { Machine } from '../interpreter/machine.js';
import { getProperty } from '../interpreter/evaluate/properties.js';
import { bind, each } from '../interpreter/outcome.js';
import { awaiting, startAsync } from '../interpreter/evaluate/promises.js';
import { scopeAround, type Scope } from '../interpreter/scope.js';
import { ClassValue, Closure, Unknown, type Value } from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { hasModifier, isFunction, type FunctionNode } from '../source/syntax.js';

/** A scope for code that nothing is seen to call, in which `this` is an object of its class. */
function forcedScope(machine: Machine, node: TS.Node): Scope | undefined {
  const module = loadModule(machine, node.getSourceFile().fileName);
  if (!module) return undefined;
  const member = ts.findAncestor(node, (outer) => outer.parent !== undefined && ts.isClassLike(outer.parent));
  const type =
    member && classDeclaredBy(member.parent as TS.ClassLikeDeclaration, scopeAround(member.parent, module.scope));
  if (!type) return scopeAround(node, module.scope, new Unknown());
  return scopeAround(
    node,
    module.scope,
    hasModifier(member, ts.SyntaxKind.StaticKeyword) ? type : injectedInstance(type),
  );
}

function standInsFor({ parameters }: FunctionNode, scope: Scope): Value[] {
  return parameters.map((parameter) => (parameter.initializer ? undefined : ofDeclaredType(parameter, scope)));
}

/** Calls a function with whatever its parameters' types and defaults suggest. */
export function forceCall(machine: Machine, node: FunctionNode): void {
  const scope = forcedScope(machine, node);
  // Making the object has run its constructor.
  if (!scope || ts.isConstructorDeclaration(node)) return;
  const args = standInsFor(node, scope);
  from(machine, node, () => callValue(machine, new Closure(node, scope), scope.frame.self, args));
}

/**
 * Does what a framework does with a class that it is given: builds it, calls the method that holds a registration, and
 * then those that may start intake and that nothing else in the class calls.
 */
export function forceBuilding(machine: Machine, node: TS.ClassLikeDeclaration, method: TS.ClassElement): void {
  const module = loadModule(machine, node.getSourceFile().fileName);
  const type = module && classDeclaredBy(node, scopeAround(node, module.scope));
  if (!type) return;
  const self = injectedInstance(type);
  const lineage: TS.ClassLikeDeclaration[] = [];
  for (let one: Value = type; one instanceof ClassValue; one = one.parent) lineage.push(one.node);
  const startsByItself = (member: TS.ClassElement): boolean =>
    ts.isMethodDeclaration(member) &&
    !lineage.some((one) => one.getText().includes(`this.${member.name.getText()}`)) &&
    machine.program.mayStartIntake(member);
  const methods = [method, ...lineage.flatMap(({ members }) => members.filter(startsByItself))];
  const names = new Set(methods.flatMap(({ name }) => name?.getText() ?? []));
  startAsync(machine, () =>
    each([...names], (name) => {
      const callee = getProperty(machine, self, name);
      if (!(callee instanceof Closure)) return undefined;
      const args = standInsFor(callee.node, callee.scope);
      return bind(
        from(machine, callee.node, () => callValue(machine, callee, self, args)),
        (result) => awaiting(machine, result),
      );
    }),
  );
}

/** Runs a registration by itself, with the loop or `forEach` that names its signals. */
export function forceStatement(machine: Machine, call: TS.Node): void {
  const isInLoop = (node: TS.Node): boolean =>
    ts.isForOfStatement(node) || (ts.isCallExpression(node) && node.expression.getText().endsWith('.forEach'));
  const loop = ts.findAncestor(
    call.parent,
    (node) => isInLoop(node) || (isFunction(node) && !isInLoop(node.parent) ? 'quit' : false),
  );
  const node = loop ?? call;
  const scope = forcedScope(machine, node);
  if (scope)
    startAsync(machine, () =>
      bind(ts.isStatement(node) ? execute(node, scope) : evaluate(node as TS.Expression, scope), () => undefined),
    );
}
