import { readdirSync } from 'node:fs';
import path from 'node:path';
import { parsePatch, structuredPatch } from 'diff';
import { describe, expect, it } from 'vitest';
import { RULES } from '../../rules/index.js';
import drain from '../../src/eslint/plugin.js';
import { eslintIn } from '../eslint/lint.js';
import { audit, expectFreshBlocks, fileOf, partsOf, programOf, read, ROOT, strictReport } from './pages.js';

const HEADINGS = ['Why it matters', 'Incorrect', 'Correct', 'The fix', 'Options', 'Limits', 'When to turn it off'];

const rulesIn = ({ findings }) => [...new Set(findings.map(({ rule }) => rule))];

async function lintedRules(folder) {
  const results = await eslintIn(folder, [drain.configs.strict]).lintFiles('.');
  return [...new Set(results.flatMap(({ messages }) => messages.map(({ ruleId }) => ruleId)))];
}

const linesOf = (hunks) => hunks.flatMap(({ lines }) => lines.map((line) => `${line.trimEnd()}\n`)).join('');

/** The fix, or else the first suggestion, that ESLint offers under a 10 s grace period. */
async function remedyIn(folder, rule) {
  const results = await eslintIn(folder, [drain.configs.strict, { settings: { drain: { grace: '10s' } } }]).lintFiles(
    '.',
  );
  const isOurs = ({ ruleId }) => ruleId === `drain/${rule}`;
  const { source, messages } = results.find((result) => result.messages.some(isOurs));
  const { fix, suggestions } = messages.find(isOurs);
  const { range, text } = fix ?? suggestions[0].fix;
  const fixed = source.slice(0, range[0]) + text + source.slice(range[1]);
  const { hunks } = structuredPatch('', '', source, fixed, '', '', { context: 2 });
  return { diff: linesOf(hunks), kind: fix ? 'Automatic' : 'Suggested' };
}

/** The edit that the command makes, for a rule that ESLint does not run. */
async function commandRemedyIn(folder) {
  const { fixes } = JSON.parse(await audit(folder, '--fix-suggestions', '--fix-dry-run', '--format', 'json'));
  return { diff: linesOf(fixes.flatMap(({ diff }) => parsePatch(diff)[0].hunks)), kind: 'Suggested' };
}

it('has a page for each rule, and no other', () => {
  expect(readdirSync(path.join(ROOT, 'docs/rules')).sort()).toEqual(RULES.map(({ name }) => `${name}.md`).sort());
});

describe.each(RULES)('$name', (rule) => {
  const page = `docs/rules/${rule.name}.md`;
  const parts = partsOf(page);
  const examples = (section) => parts.filter((part) => part.section === section && part.blocks.length > 0);
  const options = Object.keys(rule.options);

  it('has its description and the usual sections, with one for each option', () => {
    const headings = parts.filter(({ depth }) => depth === 2).map(({ heading }) => heading);
    expect(parts[0].heading).toBe(`drain/${rule.name}`);
    expect(read(page)).toContain(rule.description);
    expect(headings).toEqual(HEADINGS.filter((heading) => heading !== 'Options' || options.length > 0));
    expect(examples('Options').map(({ heading }) => heading)).toEqual(options);
    expect(examples('Incorrect')).not.toEqual([]);
    expect(examples('Correct')).not.toEqual([]);
  });

  it.each(examples('Incorrect'))('reports: $heading', async ({ blocks }) => {
    const folder = programOf(blocks);
    expect(rulesIn(await strictReport(folder))).toContain(rule.name);
    if (!rule.auditOnly) expect(await lintedRules(folder)).toContain(`drain/${rule.name}`);
  });

  it.each(examples('Correct'))('accepts: $heading', async ({ blocks }) => {
    const folder = programOf(blocks);
    const report = await strictReport(folder);
    expect(report.handlers).not.toEqual([]);
    expect(report.findings).toEqual([]);
    expect(await lintedRules(folder)).toEqual([]);
  });

  if (rule.remedy)
    it('shows the edit that is really offered, under the right label', async () => {
      const text = read(page);
      expect(text.includes('**Automatic:**')).toBe(rule.fixable);
      await expectFreshBlocks(page, {
        async fix(heading) {
          const { blocks } = examples('Incorrect').find((example) => example.heading === heading);
          const { diff, kind } = await (rule.auditOnly ? commandRemedyIn : remedyIn)(programOf(blocks), rule.name);
          const labels = text.slice(0, text.indexOf('<!-- fix:')).match(/Automatic(?=:)|Suggested(?=:)/g);
          expect(labels.at(-1)).toBe(kind);
          return diff;
        },
      });
    });

  it.each(examples('Options'))('changes its verdict with $heading', async ({ blocks, prose }) => {
    const isReported = async (files) => rulesIn(await strictReport(programOf(files))).includes(rule.name);
    const saysReported = prose.endsWith('reported:');
    expect(await isReported(blocks)).toBe(saysReported);
    expect(await isReported(blocks.filter((block) => fileOf(block) !== 'package.json'))).toBe(!saysReported);
  });
});
