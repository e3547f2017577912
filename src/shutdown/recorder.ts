import type { Machine } from '../interpreter/machine.js';
import type { TS } from '../source/compiler.js';
import type { Firing } from '../timeline/timeline.js';
import { Run, type Scenario } from './run.js';

/** Opens and closes the record of each run. */
export class Recorder {
  #run: Run | undefined;
  #cause: Firing | undefined;
  readonly #shutdownAssignments = new Set<TS.Node>();

  constructor(private readonly machine: Machine) {}

  get run(): Run | undefined {
    return this.#run;
  }

  /** The latest timer of the shutdown that had to fire for the running code to run. */
  get cause(): Firing | undefined {
    return this.#cause;
  }

  begin(scenario: Scenario): Run {
    return (this.#run = new Run(this.machine, scenario));
  }

  end(): void {
    this.#run = this.#cause = undefined;
  }

  setCause(cause: Firing | undefined): void {
    this.#cause = cause;
  }

  noteShutdownAssignment(assignment: TS.Node): void {
    this.#shutdownAssignments.add(assignment);
  }

  /** Whether the shutdown makes an assignment itself, which then says nothing about the state before it. */
  isShutdownAssignment(assignment: TS.Node): boolean {
    return this.#shutdownAssignments.has(assignment);
  }
}
