import { identityOf } from '../../settings/baseline.js';
import type { Problem } from '../result.js';
import { relative } from './view.js';

/** The same for a fault in every checkout and after its lines move; different for each repeat. */
export function fingerprintOf({ rule, place, code, occurrence }: Problem, top: string): string {
  const identity = identityOf(rule, relative(top, place.file), code);
  // Most formats need no hash, and loading this takes a fiftieth of a small audit.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(`${identity}${occurrence}`).digest('hex').slice(0, 32);
}
