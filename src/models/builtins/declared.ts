/** The project's own helpers, as its settings describe them. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { newPromise, race, settle, subscribe } from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, throwing } from '../../interpreter/outcome.js';
import { Callable, makeError, Native, settledUnknown, type Behaviour, type Value } from '../../interpreter/values.js';
import type { BoundingWrapper } from '../../settings/settings.js';
import { clearTimer, setTimer } from '../../shutdown/timers.js';
import type { TS } from '../../source/compiler.js';
import { dottedName, isNamed } from '../../source/syntax.js';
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

export function declaredCall(machine: Machine, callee: TS.Expression): Value {
  const { registrars, exitFunctions, intakeStops, boundingWrappers } = machine.program.settings;
  if (isNamed(callee, registrars)) return new Native(register);
  if (isNamed(callee, exitFunctions)) return new Native(exit);
  if (isNamed(callee, intakeStops)) return new Native(stopAll);
  const wrapper = boundingWrappers.find(({ name }) => isNamed(callee, [name]));
  return wrapper && new Native(bounding(wrapper));
}
