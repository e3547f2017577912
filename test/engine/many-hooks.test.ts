import { expect, it } from 'vitest';
import { project } from '../audit/project.js';

it('finds the one unbounded wait behind hundreds of bounded hooks', async () => {
  const hooks = Array.from(
    { length: 300 },
    (_, index) => `const worker${index} = new Worker('queue${index}', async () => {});
hooks.push(() => Promise.race([worker${index}.close(), sleep(1000).then(() => console.error('timed out'))]));`,
  );
  const { findings } = await project({
    'main.mjs': `import { Worker } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
const hooks = [];
${hooks.join('\n')}
const last = new Worker('last', async () => {});
hooks.push(() => last.close());
process.once('SIGTERM', async () => {
  for (const hook of hooks) await hook();
  process.exit(0);
});
`,
  }).json();
  expect(findings).toMatchObject([{ rule: 'require-drain-timeout', line: 605 }]);
});
