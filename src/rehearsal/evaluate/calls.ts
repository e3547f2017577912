import { ts, type TS } from '../../source/compiler.js';
import { isAsync } from '../../source/syntax.js';
import { at } from '../context.js';
import { namesStopFunction, skipEarlyStop, startsShutdownEarly } from '../early-stops.js';
import { isLoggingCall, mayBeBoundedByDecorator } from '../guesses/calls.js';
import { mayTakePartInShutdown } from '../guesses/names.js';
import { skipped } from '../skipped-calls.js';
import { isWorthEntering, isWorthResolving, recursOnUnknowns } from '../thrift.js';
import { LIMITS } from '../limits.js';
import { noteLog } from '../logs.js';
import type { Machine } from '../machine.js';
import { Abrupt, Suspension, after, bind, collect, each, isControl, type Outcome } from '../outcome.js';
import { settledPromise, startAsync } from '../promises.js';
import { PromiseObject, type ClassValue } from '../values.js';
import type { Scope } from '../scope.js';
import { callUnknown } from '../unknown-calls.js';
import { Closure, Generator, List, Native, Unknown, isNullish, likely, settledUnknown, type Value } from '../values.js';
import { syntaxOf, type CallSyntax } from './call-syntax.js';
import { construct, constructParent } from './classes.js';
import { SKIP, endChain, evaluate, evaluateAll, isAccess, readMember } from './expressions.js';
import { isRequireCall, moduleValue } from './modules.js';
import { declare, withDefault } from './patterns.js';
import { executeAll } from './statements.js';
import { unloadedFileOf } from './variables.js';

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
  if (machine.depth >= LIMITS.callDepth) {
    if (machine.isShuttingDown)
      machine.gap(node, `Calls are nested more than ${LIMITS.callDepth} deep here, and were not followed further.`);
    return new Unknown();
  }
  const { context } = machine;
  if (context.inLibrary) machine.context = at(context, context.site, false);
  machine.depth++;
  const outcome = act();
  machine.depth--;
  machine.context = context;
  return outcome instanceof Suspension ? new Unknown() : outcome;
}

function callClosure(machine: Machine, closure: Closure, self: Value, args: readonly Value[]): Value | Abrupt {
  if (startsShutdownEarly(machine, closure)) return skipEarlyStop(machine, machine.site.node);
  const { node } = closure;
  const body = (): Outcome => bind(enter(closure, self, args), (scope) => runBody(node.body as TS.ConciseBody, scope));
  if (node.asteriskToken) return new Generator((input) => (input instanceof Abrupt ? input : body()), isAsync(node));
  const { guesses } = machine;
  const result = descend(machine, node, isAsync(node) ? () => startAsync(machine, body) : body);
  // A test that rests on a guess is no surer than the guess, and its caller may know better which way to lean.
  if (typeof result === 'boolean' && machine.guesses > guesses && machine.context.phase === 'startup')
    return settledUnknown();
  if (machine.isShuttingDown && result instanceof PromiseObject && mayBeBoundedByDecorator(node)) {
    machine.journal.set(result, 'hasEscaped', true);
    machine.gap(node, 'A decorator may put a time limit on this method, and decorators are not followed.');
  }
  return result;
}

/** Calls a value. The context's site is taken to be the call. */
export function callValue(machine: Machine, callee: Value, self: Value, args: readonly Value[]): Value | Abrupt {
  machine.step();
  if (callee instanceof Closure) return callClosure(machine, callee, self, args);
  if (callee instanceof Native) return callee.behaviour({ machine, self, args });
  if (likely(callee) instanceof Closure) return callValue(machine, likely(callee), self, args);
  return callUnknown(machine, callee, args);
}

/** Runs `act` with `node` as the innermost call. */
export function from<Result>(machine: Machine, node: TS.Node, act: () => Result): Result {
  const outer = machine.context;
  machine.context = at(outer, { node, caller: outer.site });
  const result = act();
  machine.context = outer;
  return result;
}

function argumentsOf(call: CallSyntax, callee: Value, scope: Scope): Outcome<Value[]> {
  if (call.form === 'tagged')
    return bind(evaluate((call.node as TS.TaggedTemplateExpression).template, scope), (text) => [new List([text])]);
  const nodes = call.arguments;
  const { machine } = scope;
  const isIdle = (callee instanceof Unknown && !call.isLookup) || (callee instanceof Native && callee.ignoresImports);
  const takesPlugins = callee instanceof Native && call.isRegister;
  if ((!isIdle && !takesPlugins) || machine.isShuttingDown || call.spreads) return evaluateAll(nodes, scope);
  // Handing an import to code that we do not follow is no reason to load it, and nor is a plugin of mere routes.
  function isSkipped(argument: TS.Expression): boolean {
    const file = unloadedFileOf(argument, scope);
    if ((!file && !(isIdle && isRequireCall(argument))) || machine.program.leadOf(argument)) return false;
    return isIdle || !mayTakePartInShutdown(machine.program.read(file as string) ?? '');
  }
  return collect(nodes, (argument) => (isSkipped(argument) ? new Unknown() : evaluate(argument, scope)));
}

function invoke(call: CallSyntax, callee: Value, self: Value, scope: Scope): Outcome {
  const { machine } = scope;
  if (call.isOptional && isNullish(callee)) return SKIP;
  return bind(argumentsOf(call, callee, scope), (args) =>
    from(machine, call.node, () =>
      isWorthEntering(machine, callee) && !recursOnUnknowns(machine, callee, args)
        ? callValue(machine, callee, self, args)
        : new Unknown(),
    ),
  );
}

function evaluateLog(node: TS.CallExpression, scope: Scope): Outcome {
  const { machine } = scope;
  // Only the shutdown's messages matter, and a logger's own code can be a large part of a program.
  if (!machine.isShuttingDown) return settledUnknown();
  return bind(evaluateAll(node.arguments, scope), (args) => from(machine, node, () => noteLog(machine, args)));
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
  if (ts.isCallExpression(node)) {
    const declared = machine.host.declaredCall(machine, target);
    if (declared) return invoke(call, declared, undefined, scope);
    if (isLoggingCall(node, machine.program.settings)) return evaluateLog(node, scope);
  }
  if (namesStopFunction(machine, target)) return skipEarlyStop(machine, node);
  if (!isWorthResolving(node, target, scope)) return skipped(node, scope);
  const outcome = isAccess(target)
    ? bind(evaluate(target.expression, scope), (self) =>
        bind(readMember(target, self, scope), (callee) => invoke(call, callee, self, scope)),
      )
    : bind(evaluate(target, scope), (callee) => invoke(call, callee, undefined, scope));
  return isControl(outcome) ? endChain(node, outcome) : outcome;
}

export function evaluateNew(node: TS.NewExpression, scope: Scope): Outcome {
  const { machine } = scope;
  if (!isWorthResolving(node, node.expression, scope)) return skipped(node, scope);
  return bind(evaluate(node.expression, scope), (type) =>
    bind(argumentsOf(syntaxOf(node), type, scope), (args) =>
      from(machine, node, () => (isWorthEntering(machine, type) ? construct(machine, type, args) : new Unknown())),
    ),
  );
}
