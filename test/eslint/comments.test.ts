import { expect, it } from 'vitest';
import { FAULTY, project, RULE } from '../audit/project.js';
import { eslintIn, messagesOf } from './lint.js';

const ID = `drain/${RULE}`;
const above = (comment) => FAULTY.replace('  server.close', `  ${comment}\n  server.close`);
const beside = (comment) => FAULTY.replace('exit(0));', `exit(0)); ${comment}`);

it.each([
  [true, above(`// eslint-disable-next-line ${ID}`)],
  [true, above('// eslint-disable-next-line')],
  [true, above(`/* eslint-disable-next-line no-console,\n "${ID}" -- why */`)],
  [true, above(`// eslint-disable-next-line ${ID}`).replaceAll('\n', '\r\n')],
  [true, beside(`// eslint-disable-line ${ID} --- why`)],
  [true, `#!/usr/bin/env node\n/* eslint-disable ${ID} */\n${FAULTY}/* eslint-enable */`],
  [true, `/* eslint-disable */\n/* eslint-enable no-console */\n${FAULTY}`],
  [false, `/* eslint-disable */\n/* eslint-enable ${ID} */\n${FAULTY}`],
  [false, `// eslint-disable ${ID}\n${FAULTY}`],
  [false, beside(`/* eslint-disable ${ID} */`)],
  [false, above('// eslint-disable-next-line drain/require-drain')],
  [false, above(`// eslint-disable-next-line no-console -- not ${ID}`)],
  [false, above(`// eslint-disable-next-line ${ID}\n`)],
  [false, above(`// // eslint-disable-next-line ${ID}`)],
  [false, above(`// drain-disable-next-line ${RULE}`)],
  [false, above("const text = '/* eslint-disable */';")],
  [false, above('const text = `${1} /* eslint-disable */`;')],
])('ESLint and the audit agree that comment %# silences: %s', async (isSilenced, text) => {
  const { root, json } = project({ 'main.js': text });
  const inESLint = (await messagesOf(eslintIn(root), 'main.js')).filter(({ ruleId }) => ruleId === ID);
  const expected = isSilenced ? 0 : 1;
  expect([inESLint.length, (await json()).findings.length]).toEqual([expected, expected]);
});
