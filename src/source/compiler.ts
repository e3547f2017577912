import { createRequire } from 'node:module';
import type { ts as TS } from 'ts-morph';

export type { TS };

/** The compiler inside ts-morph. It is set by `loadCompiler`, which runs before any syntax node can exist. */
export let ts: typeof TS;

/** What ts-morph exports as `ts`. Its wrappers and library declarations would take half as long again to load. */
const COMPILER = '@ts-morph/common/dist/typescript.js';

/** Loading the compiler costs more than all else on a small project, so it waits until there is something to parse. */
export function loadCompiler(): typeof TS {
  // The copy turns the compiler's export getters into plain properties, which the evaluator reads constantly.
  return (ts ??= { ...(createRequire(createRequire(import.meta.url).resolve('ts-morph'))(COMPILER) as typeof TS) });
}
