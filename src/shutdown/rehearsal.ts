import { Machine } from '../interpreter/machine.js';
import { Handles } from './handles.js';
import { Recorder } from './recorder.js';
import type { Run } from './run.js';
import { Signals } from './signals.js';
import { Startup } from './startup.js';
import { Intakes } from './work/intake.js';
import { Jobs } from './work/jobs.js';

interface Parts {
  readonly signals: Signals;
  readonly intakes: Intakes;
  readonly handles: Handles;
  readonly startup: Startup;
  readonly recorder: Recorder;
  readonly jobs: Jobs;
  /** Undefined until the signal arrives. Start-up and work also run after that. */
  readonly run: Run | undefined;
  /** Whether the running code is on the shutdown path. */
  readonly isShuttingDown: boolean;
  /** The run that the code belongs to, if it is on the shutdown path. */
  readonly shutdownRun: Run | undefined;
}

// The interpreter hands its machine to every phase and model, and that machine is always a rehearsal.
declare module '../interpreter/machine.js' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface Machine extends Parts {}
}

/** A machine with the parts that follow a shutdown. Only a part's own methods change it. */
export class Rehearsal extends Machine {
  override readonly signals: Signals = new Signals(this);
  override readonly intakes: Intakes = new Intakes(this);
  override readonly handles: Handles = new Handles(this);
  override readonly startup: Startup = new Startup(this.journal);
  override readonly recorder: Recorder = new Recorder(this);
  override readonly jobs: Jobs = new Jobs(this);

  override get run(): Run | undefined {
    return this.recorder.run;
  }

  override get isShuttingDown(): boolean {
    return this.notes.phase === 'shutdown';
  }

  override get shutdownRun(): Run | undefined {
    return this.isShuttingDown ? this.recorder.run : undefined;
  }
}
