// Imports one file into another, as the project's files do.
import path from 'node:path';
import { ts, type TS } from '../../../src/source/compiler.js';
import { descendants, isFunction } from '../../../src/source/syntax.js';
import type { Workspace } from '../../rule.js';
import { isCallOf, awaits } from './calls.js';
import { type Edits, insertAfter, insertBefore, insertion } from './edits.js';
import { isTypeScript } from './names.js';
import { neighbourOf } from './statements.js';
import { literal } from './style.js';

function requireIn(statement: TS.Statement): TS.CallExpression | undefined {
  const isLoading = ts.isVariableStatement(statement) || ts.isExpressionStatement(statement);
  const calls = isLoading ? descendants(statement, (node) => !isFunction(node)) : [];
  return calls.find((node) => isCallOf(node, /^require$/));
}

function isImport(statement: TS.Statement): boolean {
  return (
    ts.isImportDeclaration(statement) || ts.isImportEqualsDeclaration(statement) || requireIn(statement) !== undefined
  );
}

function isDirective(statement: TS.Statement): boolean {
  return ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
}

export function isCommonJs(source: TS.SourceFile): boolean {
  if (isTypeScript(source) || source.fileName.endsWith('.mjs') || ts.isExternalModule(source)) return false;
  return !source.statements.some((statement) => !isFunction(statement) && awaits(statement));
}

/** The first statement after a file's opening imports. */
export function firstAfterImports(source: TS.SourceFile): TS.Statement | undefined {
  return source.statements.find((statement) => !isImport(statement) && !isDirective(statement));
}

function specifierOf(statement: TS.Statement): string {
  const given = ts.isImportDeclaration(statement) ? statement.moduleSpecifier : requireIn(statement)?.arguments[0];
  return given && ts.isStringLiteral(given) ? given.text : '';
}

/** What follows a file's name in an import. `models` show the project's habit, and failing that its kind of module does. */
function endingFor(file: string, from: TS.SourceFile, models: readonly TS.SourceFile[], files: Workspace): string {
  const own = path.posix.extname(file);
  const built = own.replace('ts', 'js');
  const model = [from, ...models]
    .flatMap(({ statements }) => statements.map(specifierOf))
    .find((text) => text.startsWith('.') && !text.endsWith('.json'));
  if (model?.endsWith(own)) return own;
  const manifest = files.packageOf(from.fileName);
  const isModule = isTypeScript(from)
    ? /"type"\s*:\s*"module"/.test((manifest && files.textOf(manifest)) ?? '')
    : !isCommonJs(from);
  return /[cm]/.test(own) || (model ? model.endsWith(built) : isModule) ? built : '';
}

/** `names` pairs what the file exports with what it is called here. */
export function importOf(
  file: string,
  names: readonly (readonly [string, string])[],
  from: TS.SourceFile,
  models: readonly TS.SourceFile[],
  files: Workspace,
): Edits {
  const relative = path.posix.relative(path.posix.dirname(from.fileName), file).replace(/\.\w+$/, '');
  if (!/^[\w@.()[\]/ -]+$/.test(relative)) return undefined;
  const name = `${relative.startsWith('../') ? '' : './'}${relative}`;
  const specifier = literal(name + endingFor(file, from, models, files), from);
  const joint = isCommonJs(from) ? ': ' : ' as ';
  const list = names.map(([given, local]) => (given === local ? given : given + joint + local)).join(', ');
  const earlier = from.statements.find((one) => specifierOf(one).replace(/\.[cm]?[jt]s$/, '') === name);
  const lastName =
    earlier && descendants(earlier).findLast((node) => ts.isImportSpecifier(node) || ts.isBindingElement(node));
  if (lastName) return [insertion(lastName.end, `, ${list}`)];
  const line = isCommonJs(from)
    ? `const { ${list} } = require(${specifier});`
    : `import { ${list} } from ${specifier};`;
  const first = firstAfterImports(from);
  const last = first ? neighbourOf(first, -1) : from.statements.at(-1);
  return last ? insertAfter(last, [line]) : first && insertBefore(first, [line]);
}
