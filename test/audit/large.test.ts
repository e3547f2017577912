import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/settings/settings.js';
import { readContent } from '../../src/source/disk.js';
import { scanAhead } from '../../src/startup/scan-ahead.js';
import { scanOf } from '../../src/startup/scan.js';
import { CLI, FAULTY, project, RULE, SPLIT } from './project.js';

/** Enough files for a second thread, with something to find at each end of the list and in its middle. */
const FILES = {
  ...Object.fromEntries(Array.from({ length: 1200 }, (_, index) => [`m/${index}.js`, `import './${index + 1}.js';`])),
  'a.js': FAULTY,
  'm/555.js': FAULTY,
  'z/huge.js': ' '.repeat(3 * 2 ** 20),
  'z/main.js': SPLIT['main.js'],
  'z/stop.js': SPLIT['stop.js'],
};

describe('a repository that is scanned on two threads', () => {
  const [major, minor] = process.versions.node.split('.').map(Number);
  const permission = major > 22 || (major === 22 && minor >= 13) ? '--permission' : '--experimental-permission';

  it.each([
    ['gives every finding and gap', []],
    ['gives the same where threads are forbidden', [permission, '--allow-fs-read=*']],
  ])('%s', (_name, flags) => {
    const { root } = project(FILES);
    const { stdout } = spawnSync(process.execPath, [...flags, CLI, root, '--format', 'json'], { encoding: 'utf8' });
    const { findings, gaps } = JSON.parse(stdout);
    expect(findings.map(({ file, rule }) => [file, rule])).toEqual([
      ['a.js', RULE],
      ['m/555.js', RULE],
      ['z/stop.js', RULE],
    ]);
    expect(gaps.filter(({ reason }) => reason.includes('limit of 2 MiB'))).toMatchObject([{ file: 'z/huge.js' }]);
  });

  // Which thread scans a file is a race, so the second is given time to scan them all.
  it.skipIf(availableParallelism() < 2)('gets from the second thread what the first would find', async () => {
    const { root } = project(FILES);
    const files = Object.keys(FILES).map((name) => `${root}/${name}`);
    async function fromThread() {
      const scans = scanAhead(files, () => DEFAULT_SETTINGS);
      await setTimeout(1000);
      return Object.fromEntries(scans);
    }
    const expected = Object.fromEntries(files.map((file) => [file, scanOf(readContent(file), DEFAULT_SETTINGS)]));
    await expect.poll(fromThread, { timeout: 30_000 }).toEqual(expected);
  });
});
