#!/usr/bin/env node
import module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type * as Main from './main.js';

// Left alone, V8 lets the heap grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=25');
// An audit is over before V8's largest optimisations pay, and they hold up the small ones that do.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
// From Node 22.1, later runs reuse the compiled code of all that is loaded after this line.
(module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
// The bundle of `main.ts`.
const { main } = module.createRequire(import.meta.url)('./main.cjs') as typeof Main;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early. The exit status still tells the truth.
  if (error.code === 'EPIPE') return;
  process.stderr.write(`drain-audit: could not write the output (${error.code})\n`);
  process.exit(2);
});

// Setting the status, and not exiting, lets a pipe take all of the output.
process.exitCode = await main(process.argv.slice(2), process);
