import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { HELP } from '../../src/audit/arguments.js';
import { CORRECT, FAULTY, manifest, project } from './project.js';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const missingFrom = (name, words) => words.filter((word) => !page(name).includes(`\`${word}`));

it('describes every flag', () => {
  expect(missingFrom('audit', HELP.match(/--[a-z-]+/g))).toEqual([]);
});

it('describes every field of the JSON', async () => {
  const { status: _, ...report } = await project({ 'main.js': FAULTY }).json('--explain');
  const fields = [report, report.summary, report.services[0], report.handlers[0], report.findings[0]].flatMap(
    Object.keys,
  );
  expect(missingFrom('audit', fields)).toEqual([]);
});

it('describes every setting, with an example that is valid', async () => {
  const { run, write } = project({ 'main.js': CORRECT, 'package.json': manifest({ unknown: 1 }) });
  const [, known] = /known: (.*)\)/.exec((await run()).stderr);
  expect(missingFrom('settings', known.split(', '))).toEqual([]);
  write('package.json', /```json\n(.*?)```/s.exec(page('settings'))[1]);
  expect(await run()).toMatchObject({ status: 0, stderr: '' });
});
