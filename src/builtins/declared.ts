/** The project's own helpers, as its settings describe them. */
import { callValue } from '../rehearsal/evaluate/calls.js';
import { cancel } from '../rehearsal/event-loop.js';
import { handlerAt } from '../rehearsal/handlers.js';
import type { Machine } from '../rehearsal/machine.js';
import { Abrupt, throwing } from '../rehearsal/outcome.js';
import { newPromise, race, settle, subscribe } from '../rehearsal/promises.js';
import { addSignalListener } from '../rehearsal/signals.js';
import { clearTimer, setTimer } from '../rehearsal/timers.js';
import { Callable, Native, makeError, settledUnknown, type Behaviour, type Value } from '../rehearsal/values.js';
import { stopIntake } from '../rehearsal/work/intake.js';
import type { BoundingWrapper } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import { dottedName, isNamed } from '../source/syntax.js';
import { exit } from './process.js';

const register: Behaviour = ({ machine, args }) => {
  const { node } = machine.site;
  const callback = args.findLast((argument) => argument instanceof Callable);
  const handler = handlerAt(machine, node, callback, dottedName((node as TS.CallExpression).expression));
  for (const signal of machine.program.settings.signals) addSignalListener(machine, signal, callback, true, handler);
  return settledUnknown();
};

const stopAll: Behaviour = ({ machine }) => {
  if (!machine.isShuttingDown) return settledUnknown();
  for (const intake of machine.intakes.keys()) stopIntake(machine, intake);
  cancel(machine, ({ intake }) => intake !== undefined);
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
