import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PAGE, renderPage } from '../../scripts/library-table.js';
import { CATALOGUE, ENTRIES } from './entries.js';
import { faultsOf } from './faults.js';

const FIXTURES = join(import.meta.dirname, '../../fixtures/libraries');

describe.each(ENTRIES)('$name', ({ name, library }) => {
  test('names only kinds, values and hooks that exist', () => {
    expect(faultsOf(library)).toEqual([]);
  });

  test('has a fixture that uses it and holds one of its registrars', () => {
    const main = readdirSync(join(FIXTURES, name)).find((file) => /^main\.[jt]s$/.test(file));
    const source = readFileSync(join(FIXTURES, name, main), 'utf8');
    const uses = [...library.packages.map((specifier) => `from '${specifier}'`), ...Object.keys(library.globals ?? {})];
    if (library.command) uses.push(library.command.name);
    expect(uses.filter((use) => source.includes(use))).not.toEqual([]);
    expect(library.registrars?.some((word) => source.includes(word))).not.toBe(false);
  });
});

test('the catalogue holds the library of every file, once', () => {
  expect(CATALOGUE.map(({ name }) => name).sort()).toEqual(ENTRIES.map(({ library }) => library.name).sort());
});

test('no two libraries claim one import', () => {
  const packages = CATALOGUE.flatMap((library) => library.packages);
  expect(packages).toEqual([...new Set(packages)]);
});

test('the tables in the docs match the data', async () => {
  expect(readFileSync(PAGE, 'utf8')).toBe(await renderPage());
});

test.each([
  [{ makes: 'Missing' }, 'no kind Missing'],
  [{ makes: 'node:http#Missing' }, 'no kind node:http#Missing'],
  [{ steps: [{ onSignal: 'SIGTERM', steps: [] }] }, 'bad reference SIGTERM'],
  [{ steps: [{ within: { first: ['args:0', 5] }, steps: [] }] }, 'bad reference args:0'],
  [{ steps: [{ detach: [{ drain: 'kept:server' }] }] }, 'nothing keeps server'],
  [{ steps: [{ hooks: 'close' }] }, 'nothing adds the hook close'],
  [{ steps: [{ addHook: 'close', fn: 'arg:0' }] }, 'nothing runs the hook close'],
  [[{ when: { version: 'new' } }], 'bad version range new'],
  [[{}, { when: { truthy: 'arg:0' } }], 'a call without `when` hides those after it'],
])('a mistake in the data is caught: %j', (member, fault) => {
  expect(faultsOf({ name: 'sample', packages: [], exports: { member } })).toEqual([fault]);
});
