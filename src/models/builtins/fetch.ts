import { GUESSES } from '../../guesses/table.js';
import type { Context } from '../../interpreter/context.js';
import { settle, settledPromise } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing } from '../../interpreter/outcome.js';
import { render } from '../../interpreter/render.js';
import {
  Native,
  openRecord,
  probably,
  settledUnknown,
  Thing,
  Unknown,
  type Behaviour,
  type Value,
} from '../../interpreter/values.js';
import { outsideCall, outsideWait } from '../../shutdown/waits.js';
import { labelOf } from '../../source/site.js';
import { BRIEF_MS } from '../../timeline/bounds.js';
import { cancellationOf, whenAborted } from './abort.js';

function response(): Thing {
  // The body comes over the same connection, under the same signal, so it is no wait of its own.
  const body = new Native(({ machine }) => settledPromise(machine, settledUnknown()));
  const readers = ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData'].map((name) => [name, body] as const);
  return openRecord({ ...Object.fromEntries(readers), ok: true, status: probably(200), then: undefined });
}

/** Notes that the shutdown has aborted a call of work that was already in hand. The first call of a turn only asks for work. */
function noteCancellation(machine: Machine, signal: Value, call: Context, isFirst: boolean): void {
  const {
    jobs: { piece },
    run,
    recorder,
  } = machine;
  const cancellation = cancellationOf(signal);
  const isAtDeadline = recorder.cause !== undefined && recorder.cause.timer.delayMs >= BRIEF_MS;
  if (!cancellation || !piece?.owns(call) || isAtDeadline || (isFirst && !piece.isInHand)) return;
  const unfinished = { at: call.site, isBackground: !piece.isInHand };
  machine.within(cancellation, () => run?.note({ kind: 'cancel', unfinished }));
}

export const fetchCall: Behaviour = ({ machine, args: [address, options] }) => {
  const { context, site, jobs } = machine;
  const option = (name: string): Value => options && getProperty(machine, options, name);
  const signal = option('signal');
  const isFirst = jobs.piece?.calls.length === 0;
  const isUncertain = options instanceof Thing && options.has('signal') && signal instanceof Unknown;
  const text = `${render(option('method') ?? 'GET')} ${render(address)}`;
  const call = machine.isShuttingDown
    ? outsideWait(machine, { kind: 'call', by: 'unknown', isAwaited: false, isUncertain }, response())
    : outsideCall(machine, response(), site, text);
  if (machine.isShuttingDown && isUncertain)
    machine.gap(site.node, `\`${labelOf(site.node)}\` ${GUESSES.timeLimit.gap}.`, 'boundingWrappers');
  whenAborted(machine, signal, (reason) => {
    if (call.state !== 'pending') return;
    noteCancellation(machine, signal, context, isFirst);
    machine.eventLoop.cancel(({ owner, wait }) => owner === call || (wait?.site === site && wait.kind === 'call'));
    if (call.wait && machine.run) call.wait.end ??= machine.run.ending('cut');
    settle(machine, call, throwing(reason));
  });
  return call;
};
