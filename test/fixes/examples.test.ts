import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';
import { after, before, BUDGETED, EXAMPLES, settingsFor } from './examples.js';
import { LIMIT, onTerm, remedyOf, watchdog } from './lint.js';

describe.each(EXAMPLES)('$rule $name', ({ rule, offers, program }) => {
  it(`offers ${offers} in ESLint`, () => {
    const { says: _, ...offered } = remedyOf(rule, before(program), settingsFor(rule));
    expect(offered).toEqual(offers === 'nothing' ? {} : { [offers]: after(program) });
  });

  it(offers === 'fix' ? 'is made by --fix' : 'is left by --fix', async () => {
    const { run, read } = project({ 'main.js': before(program) });
    await run('--fix', '--rule', `${rule}=error`);
    expect(read('main.js')).toBe((offers === 'fix' ? after : before)(program));
  });
});

it("writes every edit in the file's own style", async () => {
  const unbounded = {
    rule: 'require-drain-timeout',
    offers: 'suggestion',
    program: BUDGETED + onTerm(`«|${watchdog(LIMIT)}\n  »server.close(() => process.exit(0));`),
  };
  const examples = [unbounded, ...EXAMPLES.filter(({ offers }) => offers !== 'nothing')];
  const style = fc.record({
    useTabs: fc.boolean(),
    tabWidth: fc.constantFrom(2, 3, 4),
    semi: fc.boolean(),
    singleQuote: fc.boolean(),
    endOfLine: fc.constantFrom('lf', 'crlf'),
  });
  const keepsStyle = fc.asyncProperty(
    fc.constantFrom(...examples),
    style,
    fc.constantFrom('main.js', 'main.ts'),
    async ({ rule, offers, program }, options, file) => {
      const styled = (text) => format(text, { ...options, parser: 'typescript', printWidth: 200 });
      const offered = remedyOf(rule, await styled(before(program)), { ...settingsFor(rule), file });
      expect(offered[offers]).toBe(await styled(after(program)));
    },
  );
  await fc.assert(keepsStyle, { seed: 1, numRuns: 120 });
}, 120_000);
