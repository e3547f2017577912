import { onStop, reports, SERVER, silent, testRule, WORKER } from './tester.js';

const RACE = `Promise.race([worker.close(), sleep(5000, 'late')])`;
const TERMINATOR = `${SERVER}
import { createHttpTerminator } from 'http-terminator';
const terminator = createHttpTerminator({ server });`;

testRule('no-false-success', [
  reports(
    'a claim after a race whose outcome is ignored',
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  reports(
    'a claim in a finally',
    'failed',
    onStop(
      WORKER,
      `try { await worker.close(); } catch (error) { console.error(error); } finally { ▸console.log('Shutdown complete'); }
      process.exit(0);`,
    ),
  ),
  reports(
    'a claim after a catch that swallows the failure',
    'failed',
    onStop(
      WORKER,
      `await worker.close().catch(() => {});
      ▸console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  reports(
    'a claim in both arms of a branch',
    'timedOut',
    onStop(
      WORKER,
      `if ((await ${RACE}) === 'late') ▸console.log('Shutdown complete');
      else console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  reports(
    'a claim before a drain that nothing waits for',
    'stillRunning',
    onStop(
      SERVER,
      `server.close();
      ▸console.log('Shutdown complete');`,
    ),
  ),
  reports(
    'a claim just after a timeout warning',
    'timedOut',
    onStop(
      WORKER,
      `if ((await ${RACE}) === 'late') console.warn('Timed out');
      ▸console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  reports(
    "the claim 'Done'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Done');`,
    ),
  ),
  reports(
    "the claim 'Worker stopped gracefully'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Worker stopped gracefully');`,
    ),
  ),
  reports(
    "the claim 'Exited cleanly'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Exited cleanly');`,
    ),
  ),
  reports(
    "the claim 'Shut down successfully'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Shut down successfully');`,
    ),
  ),
  reports(
    "the claim 'Jobs drained'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('Jobs drained');`,
    ),
  ),
  reports(
    "the claim 'All workers closed'",
    'timedOut',
    onStop(
      WORKER,
      `await ${RACE};
      ▸console.log('All workers closed');`,
    ),
  ),
  silent(
    "the neutral text 'Shutting down'",
    onStop(
      WORKER,
      `await ${RACE};
      console.log('Shutting down');`,
    ),
  ),
  silent(
    "the neutral text 'Exiting'",
    onStop(
      WORKER,
      `await ${RACE};
      console.log('Exiting');`,
    ),
  ),
  silent(
    "the neutral text 'Stopped'",
    onStop(
      WORKER,
      `await ${RACE};
      console.log('Stopped');`,
    ),
  ),
  silent(
    'a claim on the clean branch',
    onStop(
      WORKER,
      `if ((await ${RACE}) !== 'late') console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  silent(
    'a message that carries the outcome',
    onStop(
      WORKER,
      `const outcome = await ${RACE};
      console.log('Shutdown finished: ' + (outcome ?? 'in time'));
      process.exit(0);`,
    ),
  ),
  silent(
    'fields that carry the outcome',
    onStop(
      WORKER,
      `const outcome = await ${RACE};
      console.log('Shutdown complete', { clean: outcome !== 'late' });
      process.exit(0);`,
    ),
  ),
  silent(
    'a claim about one step that did finish',
    onStop(
      `${WORKER}
      import { db } from 'some-driver';`,
      `await ${RACE};
      await db.close();
      console.log('Database closed successfully');
      process.exit(0);`,
    ),
  ),
  silent(
    'a failed close that logs its own error',
    onStop(
      `${WORKER}
      import { db } from 'some-driver';`,
      `await worker.close();
      await db.close().catch((error) => console.error(error));
      console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
  silent(
    "a library's built-in deadline",
    onStop(
      TERMINATOR,
      `await terminator.terminate();
      console.log('Shutdown complete');
      process.exit(0);`,
    ),
  ),
]);
