/** The process that holds the engine during a run over many files. An error ends it, and ESLint then does the work itself. */
import { setImmediate } from 'node:timers/promises';
import { tuneV8 } from '../source/v8.js';
import { answer, lookAhead, type Question } from './engine.js';
import type { Setup } from './projects.js';

export type Request = Question | { readonly setup: Setup; readonly lookAheadFrom: string };

async function lookAheadWhenIdle(setup: Setup, start: string): Promise<void> {
  const steps = lookAhead(setup, start);
  while (process.connected && !steps.next().done) await setImmediate();
}

tuneV8();
process.on('message', (request: Request) => {
  if ('lookAheadFrom' in request) void lookAheadWhenIdle(request.setup, request.lookAheadFrom);
  else process.send?.(answer(request));
});
