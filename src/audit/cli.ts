#!/usr/bin/env node
import module from 'node:module';
import { tuneV8 } from '../source/v8.js';
import type * as Main from './main.js';

tuneV8();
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
