/** Takes a process that has started through its shutdown: puts work in flight, then sends each signal. */
import type { Machine } from '../interpreter/machine.js';
import { putWorkInFlight } from '../shutdown/work/deliveries.js';
import { visibleIntakes } from '../shutdown/work/visible-intakes.js';
import type { Intake, Runs } from '../timeline/timeline.js';
import { keepLateLoads } from './late-loads.js';
import { findWorkers, play } from './play.js';
import { playScenarios } from './scenarios.js';

/** A first run, which shows what of start-up the shutdown needs. */
function warmUp(machine: Machine, signal: string): void {
  const { events } = play(machine, { signal });
  keepLateLoads(machine);
  // A server that the shutdown closes is listening, even if start-up was not followed that far.
  for (const event of events) {
    if (event.kind !== 'stop' || event.intake.kind !== 'server') continue;
    const state = machine.intakes.states.get(event.intake);
    if (state && !state.holdsStreams) machine.intakes.takeAsStarted(event.intake);
  }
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

/** Sends each stop signal to a process that has started, under every scenario. */
export function rehearse(machine: Machine, signals: readonly string[], sawStartup: boolean): Runs[] {
  machine.startup.finish();
  machine.allowance.reset(Infinity);
  const first = machine.signals.firstHeard(signals);
  if (!first) return [];
  warmUp(machine, first);
  putWorkInFlight(machine);
  const intakes = visibleIntakes(machine, findWorkers(machine));
  addEndlessResponses(machine, intakes);
  const all: Runs[] = [];
  const heard = new Set<unknown>();
  for (const signal of signals) {
    const owners = machine.signals.listeners
      .filter((listener) => listener.signal === signal)
      .map(({ handler, site }) => handler ?? site.node);
    if (owners.every((owner) => heard.has(owner))) continue;
    for (const owner of owners) heard.add(owner);
    all.push({ ...playScenarios(machine, signal), intakes, sawStartup });
  }
  return all;
}
