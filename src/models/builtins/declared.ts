/** The project's own helpers, as its settings describe them. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { newPromise, race, settle, subscribe } from '../../interpreter/evaluate/promises.js';
import { Abrupt, throwing } from '../../interpreter/outcome.js';
import { evaluate } from '../../interpreter/evaluate/expressions.js';
import type { Scope } from '../../interpreter/scope.js';
import { packageAround } from '../../source/parse.js';
import {
  Callable,
  Closure,
  makeError,
  Native,
  settledUnknown,
  type Behaviour,
  type Value,
} from '../../interpreter/values.js';
import type { BoundingWrapper } from '../../settings/settings.js';
import { clearTimer, setTimer } from '../../shutdown/timers.js';
import { ts, type TS } from '../../source/compiler.js';
import { dottedName, isNamed, runsAny } from '../../source/syntax.js';
import { exit } from './process.js';

const register: Behaviour = ({ machine, args }) => {
  const { node } = machine.site;
  const callback = args.findLast((argument) => argument instanceof Callable);
  const handler = machine.signals.handlerAt(node, callback, dottedName((node as TS.CallExpression).expression));
  for (const signal of machine.program.settings.signals) machine.signals.add(signal, callback, true, handler);
  return settledUnknown();
};

const stopAll: Behaviour = ({ machine }) => {
  if (!machine.isShuttingDown) return settledUnknown();
  for (const intake of machine.intakes.states.keys()) machine.intakes.stop(intake);
  machine.eventLoop.cancel(({ intake }) => intake !== undefined);
  return settledUnknown();
};

function bounding({ work, timeout, onTimeout }: BoundingWrapper): Behaviour {
  return ({ machine, args }) => {
    const given = args[work];
    const started = given instanceof Callable ? callValue(machine, given, undefined, []) : given;
    if (started instanceof Abrupt) return started;
    const deadline = newPromise(machine);
    const fire = (): void =>
      settle(machine, deadline, onTimeout === 'reject' ? throwing(makeError('timed out', 'TimeoutError')) : undefined);
    const timer = setTimer(machine, { delay: args[timeout], fire, isSleep: false });
    const result = race(machine, [started, deadline]);
    const passedOn = newPromise(machine);
    subscribe(machine, result, passedOn, (ending) => {
      clearTimer(machine, timer);
      settle(machine, passedOn, ending);
    });
    return passedOn;
  };
}

/** Whether a call goes to an installed package that is followed. Its code says more than a setting can. */
function isFollowed(callee: TS.Expression, scope: Scope): boolean {
  const value = runsAny(callee, ts.isCallExpression) ? undefined : evaluate(callee, scope);
  return value instanceof Closure && packageAround(value.node) !== undefined;
}

export function declaredCall(scope: Scope, callee: TS.Expression): Value {
  const { machine } = scope;
  const { registrars, exitFunctions, intakeStops, boundingWrappers } = machine.program.settings;
  if (isNamed(callee, registrars)) {
    if (!isFollowed(callee, scope)) return new Native(register);
    return void machine.signals.noteReached(callee.parent);
  }
  if (isNamed(callee, exitFunctions)) return new Native(exit);
  if (isNamed(callee, intakeStops)) return new Native(stopAll);
  const wrapper = boundingWrappers.find(({ name }) => isNamed(callee, [name]));
  return wrapper && new Native(bounding(wrapper));
}
