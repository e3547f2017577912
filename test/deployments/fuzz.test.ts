import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BrokenFile } from '../../src/deployments/formats/broken-file.js';
import { goDuration, milliseconds, seconds, timeSpan } from '../../src/deployments/formats/durations.js';
import { parseUnitFile } from '../../src/deployments/formats/unit-file.js';
import { expand, splitWords } from '../../src/deployments/formats/words.js';
import { deployment, read, SERVICE } from './project.js';

const check = (property, numRuns = 300) => fc.assert(property, { seed: 4, numRuns });
const soup = (pieces, glue = '') =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(glue));

test('a duration is the sum of its parts', () => {
  const part = fc.nat(999);
  check(
    fc.property(part, part, part, part, (h, m, s, ms) => {
      const total = ((h * 60 + m) * 60 + s) * 1000 + ms;
      expect(goDuration(`${h}h${m}m${s}s${ms}ms`)).toBe(total);
      expect(timeSpan(`${h} hours ${m}min ${ms}msec ${s}`)).toBe(total);
    }),
  );
});

test('any text is a whole number of milliseconds or no duration', () => {
  check(
    fc.property(fc.oneof(fc.string(), soup([...'019.-e smhM', 'min'])), (text) => {
      for (const parse of [goDuration, timeSpan, seconds, milliseconds])
        expect(parse(text) ?? 0).toSatisfy((ms) => Number.isInteger(ms) && ms >= 0);
    }),
  );
  expect([timeSpan('30S'), goDuration('30'), seconds('-1'), seconds('')]).toEqual(Array(4).fill(undefined));
});

test('quoted words split back into themselves', () => {
  const quote = (word, double) =>
    double ? `"${word.replace(/["\\]/g, '\\$&')}"` : `'${word.replaceAll("'", "'\\''")}'`;
  check(
    fc.property(fc.array(fc.string()), fc.boolean(), (words, double) => {
      expect(splitWords(words.map((word) => quote(word, double)).join(' \\\n '))).toEqual(words);
    }),
  );
});

test("a variable's value is never expanded again", () => {
  check(
    fc.property(soup(['$', 'A', '{', '}', ':-', ' ']), (value) => {
      expect(expand('<${A}|$A|$$A>', new Map([['A', value]]))).toBe(`<${value}|${value}|$A>`);
    }),
  );
});

test('a unit file gives back its settings and their lines', () => {
  const setting = fc.tuple(fc.stringMatching(/^[A-Za-z]{1,8}$/), fc.stringMatching(/^[\w=/:"]{0,12}$/));
  check(
    fc.property(fc.array(setting), fc.constantFrom('systemd', 'supervisord'), (settings, dialect) => {
      const text = ['[Service]', ...settings.flatMap(([key, value]) => ['# note', `${key} = ${value}`])].join('\r\n');
      const found = parseUnitFile(text, 'a', dialect).map(({ key, value, at }) => [key, value, at.line]);
      expect(found).toEqual(settings.map((pair, index) => [...pair, 3 + 2 * index]));
    }),
  );
});

test('any text is a unit file or a named fault', () => {
  check(
    fc.property(soup([...'[]=\\\n ;#a']), fc.constantFrom('systemd', 'supervisord'), (text, dialect) => {
      try {
        expect(parseUnitFile(text, 'a', dialect).every(({ key }) => key !== '')).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(BrokenFile);
      }
    }),
  );
});

const SHELL =
  'node npm yarn pnpm bun npx sh tini env pm2 nest nodemon turbo -c -- -w --filter run start workspace exec server.js ./run.sh "$@" $A && || | ; & ( ) { } f() f if then fi cd shift " > . /'.split(
    ' ',
  );
const TEMPLATE = [
  ...'if else end with range define include toYaml nindent default index printf merge . .Values $a := = | ( ) "a" 2 -'.split(
    ' ',
  ),
  '}} {{',
  '}}\n{{-',
];
const DOCKER = [
  '\nFROM node',
  '\nFROM a',
  '\nCOPY',
  '\nCMD',
  '\nENTRYPOINT',
  '\nENV',
  '\nARG',
  '\nWORKDIR',
  '\nSHELL',
  '\nRUN',
  ...'AS a --from=a --from=0 . / .. * [ ] "node" , $a a=b \\ <<E server.js'.split(' '),
];
const VALUES = ['null', '[]', '{}', '[null]', '[[a]]', '{ a: [] }', '""', '-1', '.', '*', 'true'].map((value) =>
  value.replace('*', '"*"'),
);
const FIELDS =
  'build image command entrypoint environment env_file extends volumes stop_grace_period stop_signal working_dir'.split(
    ' ',
  );
const field = fc.tuple(fc.constantFrom(...FIELDS), fc.constantFrom(...VALUES)).map((pair) => pair.join(': '));

test.each([
  ['commands', soup(SHELL, ' ').map((text) => ({ 'run.sh': text, Procfile: `web: ${text}\nb: ./run.sh` }))],
  [
    'templates',
    soup(TEMPLATE, ' ').map((text) => ({
      'c/Chart.yaml': 'name: a',
      'c/templates/a.yaml': deployment(`{{ ${text} }}`),
    })),
  ],
  ['Dockerfiles', soup(DOCKER, ' ').map((text) => ({ Dockerfile: `FROM node AS a\nCMD node server.js\n${text}` }))],
  [
    'Compose services',
    fc.array(field, { maxLength: 5 }).map((fields) => ({ 'compose.yaml': `services:\n  a: { build: ., ${fields} }` })),
  ],
])('random %s give deployments of real files, or gaps', (_, arbitrary) => {
  check(
    fc.property(arbitrary, (files) => {
      const { entries, gaps } = read({ ...SERVICE, ...files });
      expect(entries.filter((entry) => !(entry in SERVICE))).toEqual([]);
      expect(gaps.filter((gap) => gap.includes('\uE000'))).toEqual([]);
    }),
    Number(process.env.FUZZ_RUNS ?? 150),
  );
});
