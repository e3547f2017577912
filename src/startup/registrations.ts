/** Finds, by syntax alone, the code that may register a handler. */
import { suggests } from '../guesses/suggests.js';
import { CATALOGUE } from '../models/libraries/catalogue.js';
import type { Library } from '../models/libraries/library.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import { memoise } from '../source/memoise.js';
import { specifiersIn } from '../source/specifiers.js';
import {
  declaredName,
  descendants,
  dottedName,
  enclosingFunction,
  hasModifier,
  isAddition,
  isNamed,
  lastName,
} from '../source/syntax.js';
import { importsFramework, isEnablingCall } from './frameworks.js';

const CLASS_HOOKS: ReadonlySet<string> = new Set(CATALOGUE.flatMap(({ classHooks }) => classHooks?.stop ?? []));

/** Calls that are a library's whatever the file imports: the object may come from another file, or be global. */
const DISTINCTIVE_NAMES = CATALOGUE.flatMap(({ registrars = [], classHooks }) => (classHooks ? [] : registrars)).filter(
  (word) => /^[a-z]+([A-Z][a-z]+){2,}$/.test(word),
);

const LISTENING = /^(on|once|addListener|prependListener|prependOnceListener|addSignalListener)$/;

/** Whether a name is declared as `const name = process`, or as an import of that module. */
function isRenamedProcess(name: TS.Node): boolean {
  const declaration = ts.isIdentifier(name) && declarationsOf(name.getSourceFile()).get(name.text);
  if (!declaration) return false;
  const origin = ts.isVariableDeclaration(declaration)
    ? declaration.initializer
    : !ts.isImportSpecifier(declaration) && ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
  return origin ? /^(require\()?['"]?(node:)?process['"]?\)?$/.test(origin.getText()) : false;
}

function listensForSignal(call: TS.CallExpression, settings: Settings): boolean {
  if (!LISTENING.test(lastName(call.expression))) return false;
  const [first, second] = call.arguments;
  const isEventsOnce = first !== undefined && ts.isIdentifier(first) && first.text === 'process';
  const event = isEventsOnce ? second : first;
  if (!event) return false;
  if (ts.isStringLiteralLike(event)) return settings.signals.includes(event.text);
  if (ts.isPropertyAccessExpression(call.expression) && isRenamedProcess(call.expression.expression)) return true;
  const namesStopSignal = (): boolean => settings.signals.some((signal) => call.getSourceFile().text.includes(signal));
  if (ts.isIdentifier(event) && suggests('signalName', event.text) && second && namesStopSignal()) return true;
  return isEventsOnce || /(^|\.)(process|Deno)\.\w+$|^process\./.test(dottedName(call.expression));
}

/** The names under which a file holds the libraries that register hooks. */
function namesOf(source: TS.SourceFile, libraries: readonly Library[]): Set<string> {
  const names = new Set(libraries.flatMap(({ registrars = [] }) => registrars));
  const isWholeLibrary = (specifier: string): boolean =>
    libraries.some(
      ({ packages, registrars }) =>
        packages.includes(specifier) && registrars?.some((word) => specifier.includes(word)),
    );
  for (const node of descendants(
    source,
    (inner) => !ts.isFunctionLike(inner) || !inner.getText().includes('import '),
  )) {
    const declaration =
      ts.isStringLiteralLike(node) &&
      isWholeLibrary(node.text) &&
      ts.findAncestor(node, (outer) => ts.isImportDeclaration(outer) || ts.isVariableDeclaration(outer));
    if (declaration)
      for (const inner of descendants(declaration))
        if (ts.isIdentifier(inner) && !/^(require|default)$/.test(inner.text)) names.add(inner.text);
  }
  return names;
}

function isErrorListener({ parent }: TS.Node): boolean {
  const [event] = ts.isCallExpression(parent) && LISTENING.test(lastName(parent.expression)) ? parent.arguments : [];
  return event !== undefined && ts.isStringLiteralLike(event) && event.text === 'error';
}

/** Whether code runs only after an `'error'` event, as when the port is taken. A service that is up has not run it. */
function followsError(node: TS.Node): boolean {
  const owner = enclosingFunction(node);
  if (!owner || !ts.isFunctionDeclaration(owner)) return owner !== undefined && isErrorListener(owner);
  const uses = descendants(owner.parent).filter(
    (one) =>
      ts.isIdentifier(one) &&
      one.text === owner.name?.text &&
      one !== owner.name &&
      !(ts.isPropertyAccessExpression(one.parent) && one.parent.name === one),
  );
  return !hasModifier(owner, ts.SyntaxKind.ExportKeyword) && uses.length > 0 && uses.every(isErrorListener);
}

/** The calls in a file that may register a handler, and the methods that a framework may call as one. */
export function findRegistrations(source: TS.SourceFile, settings: Settings): TS.Node[] {
  const imported = specifiersIn(source.text);
  const libraries = CATALOGUE.filter(
    ({ packages, registrars, classHooks }) =>
      registrars && !classHooks && packages.some((name) => imported.includes(name)),
  );
  const registrars = new Set([...DISTINCTIVE_NAMES, ...(libraries.length > 0 ? namesOf(source, libraries) : [])]);
  const nodes = descendants(source);
  const found = nodes.filter((node) => {
    if (ts.isMethodDeclaration(node))
      return node.body !== undefined && ts.isClassLike(node.parent) && CLASS_HOOKS.has(node.name.getText());
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return false;
    const isPlugin =
      lastName(node.expression) === 'register' && node.arguments?.[0] && registrars.has(lastName(node.arguments[0]));
    if (isPlugin || registrars.has(lastName(node.expression)) || isNamed(node.expression, settings.registrars))
      return true;
    return ts.isCallExpression(node) && listensForSignal(node, settings) && !followsError(node);
  });
  // A handler's id is its place in this list. The framework's own listener comes after those of the project.
  return [...found, ...nodes.filter(isEnablingCall)];
}

/** Whether a method or call only has the name of a library's: the programs that load it import no such package. */
export function isNamesake(target: TS.Node, packages: readonly string[]): boolean {
  const { text } = target.getSourceFile();
  if (ts.isMethodDeclaration(target)) return ![text, ...packages].some(importsFramework);
  const name = ts.isCallExpression(target) ? lastName(target.expression) : '';
  const imported = [...specifiersIn(text), ...packages];
  const owners = DISTINCTIVE_NAMES.includes(name) ? CATALOGUE.filter((one) => one.registrars?.includes(name)) : [];
  return (
    owners.length > 0 &&
    owners.every((one) => one.packages.length > 0 && !one.packages.some((own) => imported.includes(own)))
  );
}

/** The compiler drops an import or export that names only types. */
function namesOnlyTypes(statement: TS.ImportDeclaration | TS.ExportDeclaration): boolean {
  const clause = ts.isImportDeclaration(statement) ? statement.importClause : statement;
  if (!clause || clause.isTypeOnly) return clause !== undefined;
  const list = ts.isImportClause(clause) ? !clause.name && clause.namedBindings : clause.exportClause;
  return !!list && 'elements' in list && list.elements.length > 0 && list.elements.every((one) => one.isTypeOnly);
}

/** The specifiers of the modules that a file loads. */
export function findImports(source: TS.SourceFile): TS.StringLiteralLike[] {
  const loads = ({ parent }: TS.Node): boolean =>
    ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent)
      ? !namesOnlyTypes(parent)
      : ts.isExternalModuleReference(parent) ||
        (ts.isCallExpression(parent) && /^(require|import)$/.test(parent.expression.getText()));
  return descendants(source).filter(ts.isStringLiteralLike).filter(loads);
}

/** The calls with which a handler's file collects hooks for it to run, as in `onShutdown(hook) { hooks.push(hook) }`. */
export const findRegistries = memoise((source: TS.SourceFile): TS.Node[] =>
  descendants(source).filter((node) => {
    const owner = isAddition(node) && enclosingFunction(node);
    const name = owner && owner.parameters.length > 0 && declaredName(owner);
    return name && suggests('collectsHooks', name) && suggests('shutdownHook', name);
  }),
);
