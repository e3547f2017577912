// Applies every fix and suggestion in some folders, one at a time and in memory only, and checks each result.
//   npx tsx scripts/check-fixes.ts [--diffs] [--grace 30s] [--rule name] <folder>…
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createPatch } from 'diff';
import ms, { type StringValue } from 'ms';
import ts from 'typescript';
import { Analyser } from '../src/analysis/analyser.js';
import { surplus } from '../src/analysis/gate/comparison.js';
import { applyEdits } from '../src/analysis/gate/overlay.js';
import { check } from '../src/audit/check.js';
import type { Checked, Problem } from '../src/audit/result.js';
import { findScope, type Scope } from '../src/audit/scope.js';
import { RULES } from '../rules/index.js';
import type { Fix } from '../src/source/edit.js';
import { parse } from '../src/source/parse.js';

const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { diffs: { type: 'boolean' }, grace: { type: 'string' }, rule: { type: 'string', multiple: true } },
});

const NODE_TYPES = createRequire(import.meta.url).resolve('@types/node/package.json');
const OPTIONS: ts.CompilerOptions = {
  strict: true,
  noUnusedLocals: true,
  allowJs: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.Preserve,
  lib: ['lib.es2023.d.ts'],
  types: ['node'],
  typeRoots: [path.dirname(path.dirname(NODE_TYPES))],
};
/** The deployment checks offer no edits, and rehearse every service to run. */
const CODE_RULES_ONLY = Object.fromEntries(
  RULES.filter(({ auditOnly }) => auditOnly).map(({ name }) => [name, { severity: 'off' as const, options: {} }]),
);
const host = ts.createCompilerHost(OPTIONS);
const declarations = new Map<string, ts.SourceFile | undefined>();

/** The errors of a file by itself, with Node's types: what it imports from the project is `any`. */
function typeErrorsOf(file: string, text: string): string[] {
  const alone = path.join(import.meta.dirname, `checked${path.extname(file) || '.js'}`);
  const source = ts.createSourceFile(alone, text, ts.ScriptTarget.Latest, true);
  const program = ts.createProgram([alone], OPTIONS, {
    ...host,
    resolveModuleNameLiterals: (names, from) =>
      names.map((name) =>
        from === alone ? { resolvedModule: undefined } : ts.resolveModuleName(name.text, from, OPTIONS, host),
      ),
    getSourceFile(name, version) {
      if (name !== alone && !declarations.has(name)) declarations.set(name, host.getSourceFile(name, version));
      return name === alone ? source : declarations.get(name);
    },
  });
  return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
    ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '),
  );
}

function commentsOf(file: string, text: string): string[] {
  const byOffset = new Map<number, string>();
  const note = (pos: number, end: number): void => void byOffset.set(pos, text.slice(pos, end).replace(/\s+/g, ' '));
  (function visit(node: ts.Node): void {
    ts.forEachLeadingCommentRange(text, node.pos, note);
    ts.forEachTrailingCommentRange(text, node.pos, note);
    if (!ts.isJSDoc(node)) node.getChildren().forEach(visit);
  })(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  return [...byOffset.values()];
}

/** The files that register a handler in the same process as a finding's: all that an edit to its path can affect. */
function filesAround({ handler }: Problem, { handlers }: Checked): Set<string> {
  const entry = handlers.find(({ id }) => id === handler)?.entry;
  return new Set(handlers.flatMap((one) => (one.entry === entry ? one.registrations.map(({ file }) => file) : [])));
}

function faultsOf(scope: Scope, checked: Checked, problem: Problem, { file, edits }: Fix): [string[], string] {
  const unit = scope.units.find(({ files }) => files.has(file));
  if (!unit) return [['edits a file that is not checked'], ''];
  const files = filesAround(problem, checked).add(file);
  const ids = checked.handlers.filter((one) => one.registrations.some((at) => files.has(at.file))).map(({ id }) => id);
  const all = checked.problems.filter(({ handler }) => ids.includes(handler ?? ''));
  const { repository } = unit;
  const before = repository.read(file).text ?? '';
  const after = applyEdits(before, edits);
  repository.setBuffer(file, after);

  const { gap } = parse(repository, file);
  const now = check({ ...scope, units: [{ ...unit, files, analyser: new Analyser(repository) }] }).problems;
  repository.setBuffer(file, undefined);

  // Lines move and a new listener renumbers the handlers, so findings are counted by rule.
  const rulesOf = (problems: readonly Problem[]): string[] => problems.map(({ rule }) => rule);
  const isRecommended = (name: string): boolean =>
    RULES.some((rule) => rule.name === name && rule.preset === 'recommended');
  const known = typeErrorsOf(file, before);
  const faults = [
    ...(gap ? [gap.reason] : []),
    // A global that the file already uses, such as `Deno`, has types that this check lacks.
    ...surplus(typeErrorsOf(file, after), known)
      .filter((error) => !error.startsWith('Cannot find name') || !known.includes(error))
      .map((error) => `type error: ${error}`),
    ...surplus(commentsOf(file, before), commentsOf(file, after)).map((comment) => `loses ${comment}`),
    ...(surplus(rulesOf(all), rulesOf(now)).includes(problem.rule) ? [] : ['leaves its finding']),
    ...surplus(rulesOf(now), rulesOf(all))
      .filter(isRecommended)
      .map((rule) => `raises ${rule}`),
  ];
  return [faults, createPatch(file, before, after).split('\n').slice(4).join('\n')];
}

const counts: Record<string, { findings: number; fixes: number; suggestions: number; failed: number }> = {};
for (const folder of folders) {
  const grace = flags.grace === undefined ? {} : { grace: ms(flags.grace as StringValue) };
  const scope = findScope([folder], process.cwd(), { preset: 'strict', rules: CODE_RULES_ONLY, ...grace });
  const checked = check(scope);
  for (const problem of checked.problems.filter(({ rule }) => flags.rule?.includes(rule) ?? true)) {
    const { rule, place, fix, suggestions } = problem;
    const count = (counts[rule] ??= { findings: 0, fixes: 0, suggestions: 0, failed: 0 });
    count.findings++;
    if (flags.diffs && !fix && suggestions.length === 0) console.log(`none ${rule} ${place.file}:${place.line}`);
    for (const edit of [...(fix ? [fix] : []), ...suggestions.map((suggestion) => suggestion.fix)]) {
      const [faults, diff] = faultsOf(scope, checked, problem, edit);
      count[edit === fix ? 'fixes' : 'suggestions']++;
      if (faults.length > 0) count.failed++;
      else if (!flags.diffs) continue;
      const kind = edit === fix ? 'fix' : 'suggestion';
      console.log(
        `${faults.length > 0 ? 'FAILED' : 'ok'} ${kind} ${rule} ${place.file}:${place.line} ${faults.join('; ')}\n${diff}`,
      );
    }
  }
}
console.table(counts);
process.exitCode = Object.values(counts).some(({ failed }) => failed > 0) ? 1 : 0;
