/** Only a cluster's primary is signalled, and it passes nothing on unless its own code does. */
import { memoise } from '../source/memoise.js';
import type { Process } from './process.js';

const ROLE_TEST = /(?:[\w$]+\.)*\bis(Primary|Master|Worker)\b/g;

/** The program as it runs in the primary. Undefined if it does not ask which it is. */
export const primaryOf = memoise((process: Process): Process | undefined => {
  if (!process.packages.includes('node:cluster')) return undefined;
  const tests = [...process.contents.values()].flatMap(({ text = '' }) => [...text.matchAll(ROLE_TEST)]);
  const assumptions = tests.map(
    ([subject, role]) => [subject, { subject, value: 'true', isNot: role === 'Worker' }] as const,
  );
  return tests.length > 0 ? process.again({ configuration: new Map(assumptions) }) : undefined;
});
