import { createRequire } from 'node:module';
import type { ts as TS } from 'ts-morph';

export type { TS };

/** The compiler inside ts-morph. It is set by `loadCompiler`, which runs before any syntax node can exist. */
export let ts: typeof TS;

/** Loading ts-morph costs more than all else on a small project, so it waits until there is something to parse. */
export function loadCompiler(): typeof TS {
  // The copy turns the compiler's export getters into plain properties, which the evaluator reads constantly.
  return (ts ??= { ...(createRequire(import.meta.url)('ts-morph') as { ts: typeof TS }).ts });
}
