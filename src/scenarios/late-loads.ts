import { loadModule } from '../interpreter/evaluate/modules.js';
import { readVariable } from '../interpreter/evaluate/variables.js';
import type { Machine } from '../interpreter/machine.js';
import { LIMITS } from '../shutdown/limits.js';
import { STARTUP } from '../shutdown/notes.js';
import { runSkippedCall } from '../shutdown/phases/skipped-calls.js';
import { tryOut } from '../shutdown/work/deliveries.js';

/** Loads for good what the runs so far had to load, so that the next ones need not each do it again. */
export function keepLateLoads(machine: Machine): void {
  const keep = (load: () => void): boolean => tryOut(machine, STARTUP, load, LIMITS.startupSteps, Infinity);
  for (const [file, names] of machine.startup.lateNeeds.names)
    keep(() => {
      const scope = loadModule(machine, file)?.scope;
      if (scope) for (const name of names) readVariable(scope, name);
    });
  for (const result of machine.startup.lateNeeds.results) keep(() => runSkippedCall(machine, result));
  machine.startup.forgetLateNeeds();
}
