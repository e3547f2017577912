import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLI, FAULTY, project, RULE } from '../audit/project.js';
import { ODDITIES } from './oddities.js';

const ESLINT = path.resolve(import.meta.dirname, '../../node_modules/eslint/bin/eslint.js');
const CONFIG = path.resolve(import.meta.dirname, 'eslint.config.js');
/** Root reads any file unless it gives up the right. */
const AS_ANY_USER = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];

/** The time limit only ends a hang, which would otherwise stop the whole suite. */
function reportOf(cwd, { needsPermissions }, ...args) {
  const [command, ...rest] = [
    ...(needsPermissions ? AS_ANY_USER : []),
    process.execPath,
    '--max-old-space-size=1024',
    ...args,
  ];
  const { status, stdout, stderr } = spawnSync(command, [...rest, '--format', 'json'], {
    cwd,
    encoding: 'utf8',
    timeout: 40_000,
    maxBuffer: Infinity,
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  expect(stdout).not.toMatch(/fault in the engine|[A-Z]\w+Error: /);
  return JSON.parse(stdout);
}

function projectWith({ files, prepare }) {
  const { root, at } = project({ 'package.json': '{}', 'main.js': FAULTY, ...files });
  prepare?.(at);
  return root;
}

describe.each(ODDITIES)('$name', (oddity) => {
  const odd = 'odd.ts' in oddity.files ? 'odd.ts' : 'odd.js';

  it('is checked or named by the audit, and hides no other finding', () => {
    const { findings, gaps } = reportOf(projectWith(oddity), oddity, CLI);
    const faulty = findings.filter(({ rule }) => rule === RULE).map(({ file }) => file);
    expect(faulty).toContain('main.js');
    if (oddity.found) expect(faulty).toContain(odd);
    if (!faulty.includes(odd)) expect(gaps.map(({ file }) => file)).toContain(odd);
    for (const gap of [oddity.gap ?? []].flat()) expect(gaps.map(({ reason }) => reason).join('\n')).toMatch(gap);
  });

  it('is reported by ESLint, and hides no other finding', () => {
    const results = reportOf(projectWith(oddity), oddity, ESLINT, '--config', CONFIG, odd, 'main.js');
    const rulesIn = (name) =>
      results.find(({ filePath }) => path.basename(filePath) === name).messages.map(({ ruleId }) => ruleId);
    expect(rulesIn('main.js')).toEqual([`drain/${RULE}`]);
    expect(rulesIn(odd)).not.toEqual([]);
    if (oddity.found) expect(rulesIn(odd)).toContain(`drain/${RULE}`);
  });
});
