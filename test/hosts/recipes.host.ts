// Follows the README's install and the CI recipes, with their commands read from the pages.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { nodesOf } from '../docs/pages.js';
import { CHECKOUT, ENV } from './host.js';

const RULE = 'require-drain-timeout';

const root = mkdtempSync(path.join(tmpdir(), 'drain-recipes-'));
afterAll(() => rmSync(root, { recursive: true }));

/** The text of each code block after a heading. */
function blocksAfter(page, title) {
  const nodes = nodesOf(page);
  const start = nodes.findIndex(({ type, children }) => type === 'heading' && children[0].value === title);
  return nodes.slice(start).flatMap(({ type, value }) => (type === 'code' ? [value] : []));
}

const recipeFor = (title) => parse(blocksAfter('docs/ci.md', title)[0]);

/** Stops at the first command that fails, as a CI job does. */
function shell(cwd, commands, env = {}) {
  const options = { cwd, env: { ...ENV, ...env }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', commands.join('\n')], options);
  return { status, output: stdout + stderr };
}

const project = path.join(root, 'project');
let installed;

beforeAll(() => {
  const clone = path.join(root, 'clone');
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter((file) => file && existsSync(path.join(CHECKOUT, file))))
    cpSync(path.join(CHECKOUT, file), path.join(clone, file));
  cpSync(path.join(CHECKOUT, 'fixtures/example'), project, { recursive: true });
  shell(project, ['npm pkg delete dependencies', 'echo node_modules > .gitignore']);

  const [pack, install] = blocksAfter('README.md', 'Install');
  const packed = shell(clone, [pack]);
  expect(packed.status, packed.output).toBe(0);
  installed = shell(project, [install.replaceAll('/path/to/the/clone', clone)]);

  // A CI runner has what was committed, and not the clone.
  rmSync(clone, { recursive: true });
  shell(project, ['git init', 'git add .', 'git -c user.name=Test -c user.email=test@example.com commit -m Install']);
});

function checkOut() {
  const folder = mkdtempSync(path.join(root, 'runner-'));
  execFileSync('git', ['clone', '--quiet', project, folder]);
  return { folder, read: (file) => readFileSync(path.join(folder, file), 'utf8') };
}

it("the README's install ends with an audit", () => {
  expect(installed).toEqual({ status: 1, output: expect.stringContaining(`src/jobs.js:13:9  error  ${RULE}`) });
});

describe('in a fresh checkout', () => {
  it('the GitHub recipe annotates, writes the summary and makes the file that it uploads', () => {
    const { permissions, jobs } = recipeFor('GitHub Actions');
    const { folder, read } = checkOut();
    const commands = jobs.drain.steps.flatMap(({ run }) => run ?? []);
    const job = shell(folder, commands, { GITHUB_STEP_SUMMARY: path.join(folder, 'step summary') });
    expect(job).toEqual({ status: 1, output: expect.stringContaining('::error file=src/jobs.js,line=13,') });
    expect(read('step summary')).toContain(RULE);
    expect(JSON.parse(read(jobs.drain.steps.at(-1).with.sarif_file)).runs[0].results).toMatchObject([{ ruleId: RULE }]);
    expect(permissions).toEqual({ actions: 'read', contents: 'read', 'security-events': 'write' });
  });

  it('the GitLab recipe makes its artifact, even where NODE_ENV is production', () => {
    const { script, artifacts } = recipeFor('GitLab').drain;
    const { folder, read } = checkOut();
    const job = shell(folder, script, { NODE_ENV: 'production' });
    expect(job).toEqual({ status: 1, output: expect.stringContaining(RULE) });
    expect(JSON.parse(read(artifacts.reports.codequality))).toMatchObject([{ check_name: `drain/${RULE}` }]);
  });

  it('the steps for an existing code base end in a job that passes', () => {
    const steps = readFileSync(path.join(CHECKOUT, 'docs/ci.md'), 'utf8').match(/(?<=^\d\. Run `)[^`]+/gm);
    const [install, audit] = recipeFor('GitLab').drain.script;
    const { folder } = checkOut();
    expect([install, ...steps, audit].map((command) => shell(folder, [command]).status)).toEqual([0, 1, 0, 0, 0]);
  });
});
