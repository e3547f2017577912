import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TSESLint } from '@typescript-eslint/utils';
import type { Options, Rule } from '../../rules/rule.js';
import type { Edit, Finding } from '../analysis/report.js';
import { packagePath } from '../source/package-path.js';
import { lintedFileOf, type LintedFile, type RuleContext } from './linted-file.js';

type RuleModule = TSESLint.RuleModule<string, [Options?], { recommended: boolean }>;

const SHARED_MESSAGES = {
  faultElsewhere: '{{message}} The fault is at {{where}}, which this code leads to.{{command}}',
  notChecked: 'This shutdown code was not checked: {{reason}}',
};

const COMMAND = ' `drain-audit --fix-suggestions` has an edit for it.';

function toFixer(edits: readonly Edit[]): TSESLint.ReportFixFunction {
  return () => edits.map(({ start, end, text }) => ({ range: [start, end], text }));
}

/** Each fix passed the gate alone. Stretched over the others, it is the only one that ESLint makes before it lints again. */
function stretched(edits: readonly Edit[], linted: LintedFile): Edit[] {
  const all = [...linted.answer().findings.values()].flat().flatMap(({ fix }) => fix?.edits ?? []);
  const ends = [Math.min(...all.map(({ start }) => start)), Math.max(...all.map(({ end }) => end))];
  const outside = ends.filter((at) => edits.every(({ start, end }) => at < start || at > end));
  return [...edits, ...outside.map((at) => ({ start: at, end: at, text: '' }))];
}

function toReport(finding: Finding, linted: LintedFile): TSESLint.ReportDescriptor<string> | undefined {
  const { file, root } = linted;
  const isHere = finding.place.file === file;
  const place = isHere ? finding.place : finding.trace.findLast((step) => step.place.file === file)?.place;
  if (!place) return undefined;
  const where = `${path.posix.relative(root, finding.place.file)}:${finding.place.line}`;
  const offered = finding.suggestions.filter(({ fix, isWhole }) => isWhole && fix.file === file);
  const command = offered.length < finding.suggestions.length ? COMMAND : '';
  const { messageId, data, message } = finding;
  return {
    ...(isHere
      ? { messageId, data: { ...data, condition: (data.condition ?? '') + command } }
      : { messageId: 'faultElsewhere', data: { message, where, command } }),
    loc: {
      start: { line: place.line, column: place.column - 1 },
      end: { line: place.endLine, column: place.endColumn - 1 },
    },
    fix: finding.fix ? toFixer(stretched(finding.fix.edits, linted)) : null,
    suggest: offered.map((one) => ({ messageId: one.messageId, data: one.data, fix: toFixer(one.fix.edits) })),
  };
}

function check(rule: Rule, context: RuleContext, linted: LintedFile): void {
  const { findings, failures } = linted.answer();
  for (const finding of findings.get(rule.name) ?? []) {
    const report = toReport(finding, linted);
    if (report) context.report(report);
  }
  // The first rule reports these, once for all.
  const [first] = linted.rules.keys();
  for (const { line, reason } of first === rule.name ? failures : [])
    context.report({ messageId: 'notChecked', data: { reason }, loc: { line, column: 0 } });
}

function optionsMeta(rule: Rule): Pick<RuleModule['meta'], 'schema' | 'defaultOptions'> {
  const options = Object.entries(rule.options);
  if (options.length === 0) return { schema: [] };
  const properties = Object.fromEntries(
    options.map(([name, { description }]) => [name, { type: 'boolean' as const, description }]),
  );
  return {
    schema: [{ type: 'object', properties, additionalProperties: false }],
    defaultOptions: [Object.fromEntries(options.map(([name, option]) => [name, option.default]))],
  };
}

export function toESLintRule(rule: Rule): RuleModule {
  return {
    meta: {
      type: 'problem',
      docs: {
        description: rule.description,
        recommended: rule.preset === 'recommended',
        // The rule pages ship in the package, so a link always matches the installed version.
        url: pathToFileURL(packagePath(`docs/rules/${rule.name}.md`)).href,
      },
      ...(rule.fixable && { fixable: 'code' }),
      hasSuggestions: rule.hasSuggestions,
      messages: { ...rule.messages, ...SHARED_MESSAGES },
      ...optionsMeta(rule),
    },
    create(context) {
      const linted = lintedFileOf(context);
      linted?.rules.set(rule.name, context.options[0] ?? {});
      return linted ? { Program: () => check(rule, context, linted) } : {};
    },
  };
}
