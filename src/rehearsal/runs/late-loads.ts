import { STARTUP } from '../context.js';
import { loadModule } from '../evaluate/modules.js';
import { readVariable } from '../evaluate/variables.js';
import { LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { madeGood } from '../skipped-calls.js';
import { tryOut } from '../work/jobs.js';

/** Loads for good what the runs so far had to load, so that the next ones need not each do it again. */
export function keepLateLoads(machine: Machine): void {
  const keep = (load: () => void): boolean => tryOut(machine, STARTUP, load, LIMITS.startupSteps, Infinity);
  for (const [file, names] of machine.neededLate)
    keep(() => {
      const scope = loadModule(machine, file)?.scope;
      if (scope) for (const name of names) readVariable(scope, name);
    });
  for (const result of machine.resultsNeededLate) keep(() => madeGood(machine, result));
  machine.neededLate.clear();
  machine.resultsNeededLate.clear();
}
