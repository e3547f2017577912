import type { Notes } from '../../interpreter/context.js';
import type { Phase } from '../../interpreter/seam.js';
import { SHUTDOWN_PHASE } from './shutdown.js';
import { STARTUP_PHASE } from './startup.js';
import { WORK_PHASE } from './work.js';

export function phaseOf({ phase }: Notes): Phase {
  if (phase === 'startup') return STARTUP_PHASE;
  return phase === 'work' ? WORK_PHASE : SHUTDOWN_PHASE;
}
