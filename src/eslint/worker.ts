/** The thread through which ESLint, whose rules cannot await, talks to the helper process. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { runAsWorker } from 'synckit';
import { packagePath } from '../source/package-path.js';
import type { Answer } from './engine.js';
import type { Request } from './helper.js';

const helper = fork(packagePath('dist/helper.cjs'), { execArgv: [], serialization: 'advanced', stdio: 'ignore' });
// Without a listener, the error of a helper that has died would end ESLint too.
helper.on('error', () => undefined);
const ended = new AbortController();
helper.on('close', () => ended.abort());

try {
  // A thread could not be made to give way like this: V8 compiles and collects for it on ESLint's own threads.
  if (helper.pid) setPriority(helper.pid, constants.priority.PRIORITY_LOW);
} catch {
  // A sandbox may forbid it, which only costs time.
}

runAsWorker(async (request: Request): Promise<Answer | undefined> => {
  helper.send(request);
  if ('lookAheadFrom' in request) return undefined;
  const [given] = (await once(helper, 'message', { signal: ended.signal })) as [Answer];
  return given;
});
