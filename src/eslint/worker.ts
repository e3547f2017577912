/** The thread that holds the engine during a run over many files. */
import { setImmediate } from 'node:timers/promises';
import { runAsWorker } from 'synckit';
import type { Answer, Question } from './engine.js';
import type { Setup } from './projects.js';

export type Request = Question | { readonly setup: Setup; readonly lookAheadFrom: string };

// ESLint waits for the first reply, which need not wait for this.
const engine = import('./engine.js');

async function lookAheadWhenIdle(setup: Setup, start: string): Promise<void> {
  const steps = (await engine).lookAhead(setup, start);
  while (!steps.next().done) await setImmediate();
}

runAsWorker(async (request: Request): Promise<Answer | undefined> => {
  if (!('lookAheadFrom' in request)) return (await engine).answer(request);
  void lookAheadWhenIdle(request.setup, request.lookAheadFrom);
  return undefined;
});
