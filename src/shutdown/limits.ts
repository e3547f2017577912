/** Limits on one rehearsal. Each is far above what real shutdown code needs; past one, the rest is a named gap. */
export const LIMITS = {
  /** Evaluation steps of start-up. After half of them, only calls on the way to a handler are followed. */
  startupSteps: 400_000,
  /** Files that start-up loads before it follows only calls on the way to a handler. */
  startupFiles: 100,
  /** Evaluation steps of one run of the shutdown. */
  runSteps: 500_000,
  /** Evaluation steps of all the runs of one process. */
  totalSteps: 4_000_000,
  /** Evaluation steps of one trial request, job or timer tick. */
  jobSteps: 4_000,
  /** Evaluation steps, and new files, of one step of a piece of work that is followed to its end. */
  pieceSteps: 12_000,
  pieceFiles: 6,
  /** Evaluation steps for following the work of one intake. */
  intakeSteps: 60_000,
  /** Those that are left to it once work is seen to be lost. The rest would only show more of the same fault. */
  stepsAfterLoss: 12_000,
  /** Requests or messages that come at once, where each adds to a list, and their evaluation steps. */
  burst: 130,
  burstSteps: 20_000,
  /** Evaluation steps for trying one intake's work with a call that fails. */
  retrySteps: 12_000,
  /** Evaluation steps for all the intakes of a process. */
  accountSteps: 500_000,
  /** Evaluation steps of a program's other configurations, after which no further one is rehearsed. */
  variantSteps: 600_000,
  /** Evaluation steps of a program, above which only the audit's `--fix` rehearses an edit of it. */
  listingSteps: 60_000,
  /** Routes, handlers and pieces of middleware that are followed for one intake. */
  handlers: 25,
  /** Files of a NestJS application's controllers whose routes are followed. */
  controllers: 8,
  /** Paths through one route or handler. */
  paths: 16,
  /** Turns of a loop inside one request or job. */
  jobTurns: 4,
  /** Waits that each get a run in which they are stuck. */
  stuckWaits: 80,
  /** Waits in one run. */
  waits: 2_000,
  /** Turns of a loop that never waits. */
  loopTurns: 500,
  /** Turns of a loop that waits for replies, but never sleeps. */
  waitingTurns: 20,
  /** Turns of a polling loop. */
  pollTurns: 5_000,
} as const;
