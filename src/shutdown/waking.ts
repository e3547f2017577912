import type { Context } from '../interpreter/context.js';
import type { Machine } from '../interpreter/machine.js';
import { noting, shutdownOf } from './notes.js';

/** Start-up code that is woken after the signal is part of the shutdown path. */
export function woken(machine: Machine, context: Context): Context {
  const { run, jobs } = machine;
  const { listener, phase, job } = machine.notes;
  const piece = jobs.runningPiece;
  // A worker that waits for something to do is woken by the work that it is handed.
  piece?.adopt(context.notes.job);
  if (context.notes.phase !== 'startup' || run?.probe) return context;
  if (!run) return piece ? noting(context, { phase, job }) : context;
  if (listener) return shutdownOf(listener, context.site);
  if (phase !== 'work') return context;
  // Work that merely finishes wakes more work. Only work that has heard of the shutdown passes that on.
  const hasHeard = run.lastWriteTick === run.tick || run.alerted.has(job?.intake);
  return hasHeard && run.lastWriter ? shutdownOf(run.lastWriter, context.site) : noting(context, { phase, job });
}
