/** Takes a process that has started through its shutdown: puts work in flight, then sends each signal. */
import type { Machine } from '../interpreter/machine.js';
import { hasIntake } from '../shutdown/interruption.js';
import { putWorkInFlight } from '../shutdown/work/deliveries.js';
import type { EarlyRun, Intake, Runs, Timeline } from '../timeline/timeline.js';
import { accountForWork } from './accounts.js';
import type { Accounting } from './inquiry.js';
import { keepLateLoads } from './late-loads.js';
import { play } from './play.js';
import { playScenarios } from './scenarios.js';

/** A first run, which shows what of start-up the shutdown needs. */
function warmUp(machine: Machine, signal: string): Timeline {
  const first = play(machine, { signal });
  keepLateLoads(machine);
  // A server that the shutdown closes is listening, even if start-up was not followed that far.
  for (const event of first.events) {
    if (event.kind !== 'stop' || event.intake.kind !== 'server') continue;
    const state = machine.intakes.states.get(event.intake);
    if (state && !state.holdsStreams) machine.intakes.takeAsStarted(event.intake);
  }
  return first;
}

/** With one server that takes requests, the routes that keep clients connected are its routes. */
function addEndlessResponses(machine: Machine, intakes: readonly Intake[]): void {
  const [server, ...others] = intakes.filter(
    (intake) => intake.kind === 'server' && !machine.intakes.stateOf(intake).holdsStreams,
  );
  const state = server && others.length === 0 && machine.intakes.stateOf(server);
  if (state && state.streams.length === 0)
    machine.intakes.setStreams(
      server,
      machine.program.endlessResponses().map((node) => ({ node, caller: undefined })),
    );
}

/** One signal for each set of listeners: a second that the same ones hear would show nothing new. */
function distinctSignals({ signals }: Machine, all: readonly string[]): string[] {
  const heard = new Set<unknown>();
  return all.filter((signal) => {
    const owners = signals.listeners
      .filter((listener) => listener.signal === signal)
      .map(({ handler, site }) => handler ?? site.node);
    const isNew = owners.some((owner) => !heard.has(owner));
    for (const owner of owners) heard.add(owner);
    return isNew;
  });
}

function accountingFor(signal: string, first: Timeline): Accounting {
  const base = { signal };
  return {
    base,
    idle: first,
    drained: new Map(),
    accounts: [],
    pauses: [],
    stuck: new Map(first.waits.map(({ key }) => [key, undefined])),
  };
}

/** Sends each stop signal to a process that has started, under every scenario. */
export function rehearse(
  machine: Machine,
  signals: readonly string[],
  sawStartup: boolean,
  checked?: ReadonlySet<string>,
): Runs[] {
  machine.startup.finish(sawStartup);
  machine.allowance.reset(Infinity);
  const accountings = distinctSignals(machine, signals).map((signal) => accountingFor(signal, warmUp(machine, signal)));
  if (accountings.length === 0) return [];
  const { intakes, idleLoops } = accountForWork(machine, accountings, checked);
  putWorkInFlight(machine);
  addEndlessResponses(machine, intakes);
  return accountings.map(({ base, accounts, pauses, stuck: afterWork }) => {
    const runs = playScenarios(machine, base.signal);
    const stuck = new Map(runs.stuck);
    for (const [key, timeline] of afterWork) if (timeline && !stuck.has(key)) stuck.set(key, timeline);
    return { ...runs, stuck, accounts, pauses, intakes, idleLoops, sawStartup, steps: machine.allowance.steps };
  });
}

/** Sends the signal to a process whose start-up has been left at a step. */
export function interrupt(machine: Machine): EarlyRun | undefined {
  const step = machine.eventLoop.scheduled.find(({ isStep }) => isStep)?.site;
  const signal = machine.signals.firstHeard(machine.program.settings.signals);
  // With an intake open all the same, start-up did not wait for the step.
  if (!step || !signal || hasIntake(machine)) return undefined;
  machine.allowance.reset(Infinity);
  return { step, timeline: play(machine, { signal, interrupts: step }) };
}
