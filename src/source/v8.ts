import { setFlagsFromString } from 'node:v8';

/** Sets V8 up for the engine. The flags hold for the whole process, so this is only for one that is ours. */
export function tuneV8(): void {
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=25');
  // Syntax trees live long, and each collection of a small young generation would copy them.
  setFlagsFromString('--semi-space-growth-factor=16');
  // The work is over before V8's largest optimisations pay, and they hold up the small ones that do.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
}
