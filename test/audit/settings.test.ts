import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RULES } from '../../rules/index.js';
import { parseAllKeys, SettingsError } from '../../src/settings/schema.js';
import { CORRECT, FAULTY, GIT, manifest, places, project, RULE } from './project.js';

describe('layers', () => {
  const monorepo = {
    ...GIT,
    'package.json': manifest({ grace: '40s', rules: { [RULE]: 'warn' }, ignore: ['./legacy'] }),
    'legacy/main.js': FAULTY,
    'api/package.json': manifest({ grace: '1m', ignore: ['scripts/'] }),
    'api/main.js': FAULTY,
    'api/scripts/seed.js': FAULTY,
    'worker/package.json': manifest({ rules: { [RULE]: 'error' } }),
    'worker/main.js': FAULTY,
  };

  it('takes each key from the nearest package.json that sets it, and adds up ignore patterns', async () => {
    const { handlers, findings } = await project(monorepo).json();
    expect(handlers.map(({ grace }) => grace.ms)).toEqual([60_000, 40_000]);
    expect(findings.map(({ file, severity }) => [file, severity])).toEqual([
      ['api/main.js', 'warning'],
      ['worker/main.js', 'error'],
    ]);
  });

  it('lets the flags win', async () => {
    const { handlers, findings } = await project(monorepo).json(
      '--grace',
      '90s',
      '--rule',
      `drain/${RULE}=off`,
      '--ignore',
      'worker',
    );
    expect(handlers.map(({ grace }) => grace.ms)).toEqual([90_000]);
    expect(findings).toEqual([]);
  });

  it('turns on the strict rules by preset or one by one', async () => {
    const sameStatus = CORRECT.replace('process.exit(1)', 'process.exit(0)');
    const rulesWith = async (drain, ...args) =>
      (await project({ 'package.json': manifest(drain), 'main.js': sameStatus }).json(...args)).findings.map(
        ({ rule }) => rule,
      );
    expect(await rulesWith({})).toEqual([]);
    expect(await rulesWith({ preset: 'strict' })).toContain('distinct-exit-code');
    expect(await rulesWith({}, '--preset', 'strict')).toContain('distinct-exit-code');
    expect(await rulesWith({ rules: { 'distinct-exit-code': 'warn' } })).toEqual(['distinct-exit-code']);
  });

  it("gives a rule each package's own options", async () => {
    const [option] = Object.keys(RULES.find(({ name }) => name === RULE).options);
    const closeOnly =
      "import { db } from 'some-driver';\nprocess.on('SIGTERM', async () => {\n  await db.close();\n  process.exit(0);\n});\n";
    const { json } = project({
      ...GIT,
      'a/package.json': manifest({ rules: { [RULE]: ['error', { [option]: true }] } }),
      'a/main.js': closeOnly,
      'b/main.js': closeOnly,
    });
    expect(places((await json()).findings)).toEqual([`b/main.js:3 ${RULE}`]);
  });

  it('reads a package.json with a byte-order mark and CRLF', async () => {
    const { json } = project({ 'package.json': '\uFEFF{\r\n"drain": { "grace": "1.5m" }\r\n}', 'main.js': CORRECT });
    expect((await json()).handlers[0].grace.ms).toBe(90_000);
  });
});

describe('mistakes', () => {
  it.each([
    [{ grase: '30s' }, '"drain.grase" is not a known key (known: grace,'],
    [{ grace: 30 }, '"drain.grace" must be a duration with a unit'],
    [{ grace: '30 parsecs' }, '"drain.grace" must be a duration with a unit'],
    [{ budget: '-5s' }, '"drain.budget" must be at least 1ms'],
    [{ budget: '1y' }, '"drain.budget" must be under 24 days'],
    [{ signals: ['SIGKILL'] }, '"drain.signals[0]" must be one of'],
    [{ signals: [] }, '"drain.signals" must name at least one signal'],
    [{ loggers: 'log' }, '"drain.loggers" must be a list'],
    [{ registrars: ['onStop()'] }, '"drain.registrars[0]" must be a function\'s name'],
    [{ boundingWrappers: [{ name: 'limit', timout: 1 }] }, '"drain.boundingWrappers[0].timout" is not a known key'],
    [{ deployments: [{ file: 'a.yaml' }] }, '"drain.deployments[0].entry" is required'],
    [{ rules: { 'require-drain-timout': 'off' } }, '"drain.rules.require-drain-timout" is not a known key'],
    [{ rules: { [RULE]: ['warn', { nope: true }] } }, `"drain.rules.${RULE}[1].nope" is not a known key`],
    [[], '"drain" must be an object'],
  ])('names the file and the key of %j', async (drain, message) => {
    const { status, stderr } = await project({ 'package.json': manifest(drain), 'main.js': CORRECT }).run();
    expect(stderr).toContain(`package.json: ${message}`);
    expect(status).toBe(2);
  });

  it('refuses a broken package.json only when it holds settings', async () => {
    const { run, write } = project({ 'package.json': '{ "name": <%= name %> }', 'main.js': CORRECT });
    expect((await run()).status).toBe(0);
    write('package.json', '{\n"drain": { "grace" "30s" } }');
    expect((await run()).stderr).toContain('package.json:2 is not valid JSON');
  });

  it('either accepts any JSON under a key or names that key', () => {
    const keys = ['grace', 'slack', 'signals', 'registrars', 'boundingWrappers', 'deployments', 'rules', 'ignore'];
    const values = fc.oneof(
      fc.jsonValue(),
      fc.string({ maxLength: 300, size: 'max' }).map((text) => `${text}s`),
    );
    const property = fc.property(fc.constantFrom(...keys), values, (key, value) => {
      try {
        expect(parseAllKeys({ [key]: value }, RULES, (path) => path)).toHaveProperty(key);
      } catch (error) {
        expect(error).toBeInstanceOf(SettingsError);
        expect(error.message).toContain(`.${key}`);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
