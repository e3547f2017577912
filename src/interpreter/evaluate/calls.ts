import { ts, type TS } from '../../source/compiler.js';
import { siteAt } from '../../source/site.js';
import { isAsync } from '../../source/syntax.js';
import { at } from '../context.js';
import { SIZE_LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { Abrupt, after, bind, collect, each, isControl, Suspension, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { FOLLOW } from '../seam.js';
import {
  Closure,
  Generator,
  isNullish,
  likely,
  List,
  Native,
  Unknown,
  type ClassValue,
  type Value,
} from '../values.js';
import { syntaxOf, type CallSyntax } from './call-syntax.js';
import { construct, constructParent } from './classes.js';
import { endChain, evaluate, evaluateAll, isAccess, readMember, SKIP } from './expressions.js';
import { moduleValue } from './modules.js';
import { declare, withDefault } from './patterns.js';
import { settledPromise, startAsync } from './promises.js';
import { executeAll } from './statements.js';

/** The arguments of the calls that are written with too few. A library's model may leave out what the library gives. */
const writtenShort = new WeakSet<readonly Value[]>();

/** The scope of one call of a function, with its parameters bound. */
export function enter(
  closure: Closure,
  self: Value,
  args: readonly Value[],
  home: ClassValue | undefined = closure.home,
): Outcome<Scope> {
  const { node } = closure;
  const scope = closure.scope.child(
    node,
    ts.isArrowFunction(node) ? closure.scope.frame : { self, args, callee: closure, home },
  );
  const [first] = node.parameters;
  const parameters =
    first && (first.name as TS.Identifier).text === 'this' ? node.parameters.slice(1) : node.parameters;
  if (args.length < parameters.length && writtenShort.has(args)) scope.omitted = parameters.slice(args.length);
  const bound = each(parameters, (parameter, index) => {
    const given = parameter.dotDotDotToken
      ? new List(args.slice(index))
      : withDefault(args[index], parameter.initializer, scope);
    return bind(given, (value) => declare(parameter, value, scope));
  });
  return bind(bound, () => scope);
}

export function runBody(body: TS.ConciseBody, scope: Scope): Outcome {
  if (!ts.isBlock(body)) return evaluate(body, scope);
  return after(executeAll(body.statements, scope.child(body)), (ending) =>
    ending instanceof Abrupt && ending.kind === 'return' ? ending.value : ending,
  );
}

/** Runs a call one level deeper, or gives up on it at the limit. */
export function descend(machine: Machine, node: TS.Node, act: () => Outcome): Value | Abrupt {
  if (machine.stack.depth >= SIZE_LIMITS.callDepth) {
    const reason = `Calls are nested more than ${SIZE_LIMITS.callDepth} deep here, and were not followed further.`;
    machine.tell({ kind: 'not-followed', node, reason });
    return new Unknown();
  }
  const outcome = machine.stack.descend(act);
  return outcome instanceof Suspension ? new Unknown() : outcome;
}

function callClosure(machine: Machine, closure: Closure, self: Value, args: readonly Value[]): Value | Abrupt {
  const { node } = closure;
  const body = (): Outcome => bind(enter(closure, self, args), (scope) => runBody(node.body as TS.ConciseBody, scope));
  return machine.phase.call(machine, closure, () => {
    if (node.asteriskToken) return new Generator((input) => (input instanceof Abrupt ? input : body()), isAsync(node));
    return descend(machine, node, isAsync(node) ? () => startAsync(machine, body) : body);
  });
}

/** Calls a value. The context's site is taken to be the call. */
export function callValue(machine: Machine, callee: Value, self: Value, args: readonly Value[]): Value | Abrupt {
  machine.step();
  if (callee instanceof Closure) return callClosure(machine, callee, self, args);
  if (callee instanceof Native) return callee.behaviour({ machine, self, args });
  if (likely(callee) instanceof Closure) return callValue(machine, likely(callee), self, args);
  return machine.phase.callUnknown(machine, callee, args);
}

/** Runs `act` with `node` as the innermost call. */
export function from<Result>(machine: Machine, node: TS.Node, act: () => Result): Result {
  const outer = machine.context;
  machine.stack.moveTo(at(outer, siteAt(node, outer.site)));
  const result = act();
  machine.stack.moveTo(outer);
  return result;
}

function argumentsOf(call: CallSyntax, callee: Value, scope: Scope): Outcome<Value[]> {
  if (call.form === 'tagged')
    return bind(evaluate((call.node as TS.TaggedTemplateExpression).template, scope), (text) => [new List([text])]);
  const standInFor = !call.spreads && scope.machine.phase.needless(call, callee, scope);
  if (!standInFor) return evaluateAll(call.arguments, scope);
  return collect(call.arguments, (argument) => standInFor(argument) ?? evaluate(argument, scope));
}

function invoke(call: CallSyntax, callee: Value, self: Value, scope: Scope): Outcome {
  const { machine } = scope;
  if (call.isOptional && isNullish(callee)) return SKIP;
  const failure = callee === undefined && machine.phase.callOfNothing?.(call, self, scope);
  if (failure) return failure;
  return bind(argumentsOf(call, callee, scope), (args) => {
    if (callee instanceof Closure && !call.spreads && args.length < callee.node.parameters.length)
      writtenShort.add(args);
    return from(machine, call.node, () =>
      machine.phase.enters(machine, callee, args) ? callValue(machine, callee, self, args) : new Unknown(),
    );
  });
}

function evaluateImport(node: TS.CallExpression, scope: Scope): Outcome {
  const isDynamic = node.expression.kind === ts.SyntaxKind.ImportKeyword;
  return bind(evaluateAll(node.arguments, scope), ([specifier]) => {
    const name = likely(specifier);
    const loaded = typeof name === 'string' ? moduleValue(scope.machine, name, node, isDynamic) : new Unknown();
    return isDynamic ? settledPromise(scope.machine, loaded) : loaded;
  });
}

export function evaluateCall(node: TS.CallExpression | TS.TaggedTemplateExpression, scope: Scope): Outcome {
  const { machine } = scope;
  const call = syntaxOf(node);
  const { form, target } = call;
  if (form === 'super')
    return bind(evaluateAll(call.arguments, scope), (args) => from(machine, node, () => constructParent(scope, args)));
  if (form === 'import') return evaluateImport(node as TS.CallExpression, scope);
  const declared = form === 'plain' && machine.host.declaredCall(scope, target);
  if (declared) return invoke(call, declared, undefined, scope);
  const standIn = machine.phase.standIn(call, scope);
  if (standIn !== FOLLOW) return standIn;
  const outcome = isAccess(target)
    ? bind(evaluate(target.expression, scope), (self) =>
        bind(readMember(target, self, scope), (callee) => invoke(call, callee, self, scope)),
      )
    : bind(evaluate(target, scope), (callee) => invoke(call, callee, undefined, scope));
  return isControl(outcome) ? endChain(node, outcome) : outcome;
}

export function evaluateNew(node: TS.NewExpression, scope: Scope): Outcome {
  const { machine } = scope;
  const call = syntaxOf(node);
  const standIn = machine.phase.standIn(call, scope);
  if (standIn !== FOLLOW) return standIn;
  return bind(evaluate(node.expression, scope), (type) =>
    bind(argumentsOf(call, type, scope), (args) =>
      from(machine, node, () =>
        machine.phase.enters(machine, type, []) ? construct(machine, type, args) : new Unknown(),
      ),
    ),
  );
}
