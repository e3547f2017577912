/** Takes a process that has started through its shutdown: puts work in flight, then sends each signal. */
import type { Intake, Runs } from '../../timeline/timeline.js';
import type { Machine } from '../machine.js';
import { firstHeard } from '../signals.js';
import { stateOf, visibleIntakes } from '../work/intake.js';
import { putWorkInFlight } from '../work/jobs.js';
import { keepLateLoads } from './late-loads.js';
import { findWorkers, play } from './play.js';
import { playScenarios } from './scenarios.js';

/** A first run, which shows what of start-up the shutdown needs. */
function warmUp(machine: Machine, signal: string): void {
  const { events } = play(machine, { signal });
  keepLateLoads(machine);
  // A server that the shutdown closes is listening, even if start-up was not followed that far.
  for (const event of events) {
    const state = event.kind === 'stop' && event.intake.kind === 'server' && machine.intakes.get(event.intake);
    if (state && !state.holdsStreams) machine.journal.set(state, 'isStarted', true);
  }
}

/** With one server that takes requests, the routes that keep clients connected are its routes. */
function addEndlessResponses(machine: Machine, intakes: readonly Intake[]): void {
  const [server, ...others] = intakes.filter(
    (intake) => intake.kind === 'server' && !stateOf(machine, intake).holdsStreams,
  );
  const state = server && others.length === 0 && stateOf(machine, server);
  if (state && state.streams.length === 0)
    machine.journal.set(
      state,
      'streams',
      machine.program.endlessResponses().map((node) => ({ node, caller: undefined })),
    );
}

/** Sends each stop signal to a process that has started, under every scenario. */
export function rehearse(machine: Machine, signals: readonly string[], sawStartup: boolean): Runs[] {
  machine.isStarted = true;
  machine.steps = 0;
  machine.stepLimit = Infinity;
  const first = firstHeard(machine, signals);
  if (!first) return [];
  warmUp(machine, first);
  putWorkInFlight(machine);
  const intakes = visibleIntakes(machine, findWorkers(machine));
  addEndlessResponses(machine, intakes);
  const all: Runs[] = [];
  const heard = new Set<unknown>();
  for (const signal of signals) {
    const owners = machine.signalListeners
      .filter((listener) => listener.signal === signal)
      .map(({ handler, site }) => handler ?? site.node);
    if (owners.every((owner) => heard.has(owner))) continue;
    for (const owner of owners) heard.add(owner);
    all.push({ ...playScenarios(machine, signal), intakes, sawStartup });
  }
  return all;
}
