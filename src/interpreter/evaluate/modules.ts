/** Loads the project's files, and finds what they export. */
import { isBuiltin } from 'node:module';
import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { memoise } from '../../source/memoise.js';
import { hasModifier, isFunction, runsAny, unwrap } from '../../source/syntax.js';
import type { Machine } from '../machine.js';
import { after, each, isThrow, type Outcome } from '../outcome.js';
import { Scope, type Module } from '../scope.js';
import { ABSENT, Closure, Lazy, List, openRecord, record, Thing, Unknown, type Value } from '../values.js';
import { evaluateClass } from './classes.js';
import { evaluate } from './expressions.js';
import { startAsync } from './promises.js';
import { getProperty, hasProperty } from './properties.js';
import { execute } from './statements.js';
import { readVariable, resultNow, runDeclaration } from './variables.js';

export type ImportBinding = TS.ImportClause | TS.NamespaceImport | TS.ImportSpecifier | TS.ImportEqualsDeclaration;

/** Where an exported name is declared or, for what has no name of its own, how to get it. */
export type Export = { readonly scope: Scope; readonly name: string } | { readonly get: () => Value };

export function isImportBinding(node: TS.Node): node is ImportBinding {
  return (
    ts.isImportClause(node) ||
    ts.isNamespaceImport(node) ||
    ts.isImportSpecifier(node) ||
    ts.isImportEqualsDeclaration(node)
  );
}

export function isRequireCall(node: TS.Node): node is TS.CallExpression {
  return ts.isCallExpression(node) && ts.isIdentifier(node.expression) && node.expression.text === 'require';
}

function textOf(node: TS.Node | undefined): string {
  return node && ts.isStringLiteralLike(node) ? node.text : '';
}

/** `imported` is `*` for the whole module. */
export function importOf(binding: ImportBinding): { specifier: string; imported: string } {
  if (ts.isImportEqualsDeclaration(binding))
    return { specifier: textOf((binding.moduleReference as TS.ExternalModuleReference).expression), imported: '*' };
  const specifier = textOf(ts.findAncestor(binding, ts.isImportDeclaration)?.moduleSpecifier);
  if (ts.isImportSpecifier(binding)) return { specifier, imported: (binding.propertyName ?? binding.name).text };
  return { specifier, imported: ts.isImportClause(binding) ? 'default' : '*' };
}

const hasExports = memoise((source: TS.SourceFile): boolean =>
  source.statements.some(
    (statement) =>
      ts.isExportDeclaration(statement) ||
      (ts.isExportAssignment(statement) && !statement.isExportEquals) ||
      hasModifier(statement, ts.SyntaxKind.ExportKeyword),
  ),
);

/** The names that a file exports itself. Those that `export *` passes on are left out. */
function exportedNames(source: TS.SourceFile): string[] {
  const declared = [...declarationsOf(source)].filter(
    ([, node]) =>
      ts.getCombinedModifierFlags(node as TS.Declaration) & ts.ModifierFlags.Export &&
      !ts.isInterfaceDeclaration(node) &&
      !ts.isTypeAliasDeclaration(node),
  );
  const clauses = source.statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause, isTypeOnly }) =>
      exportClause && !isTypeOnly && ts.isNamedExports(exportClause) ? exportClause.elements : [],
    );
  return [...declared.map(([name]) => name), ...clauses.map(({ name }) => name.text)];
}

function fromJson(json: unknown): Value {
  if (Array.isArray(json)) return new List(json.map(fromJson));
  if (!json || typeof json !== 'object') return json as Value;
  return record(Object.fromEntries(Object.entries(json).map(([key, value]) => [key, fromJson(value)])));
}

function loadIfEager(machine: Machine, specifier: string, from: TS.Node, isForEffect: boolean): boolean {
  const { program } = machine;
  const file = program.resolve(specifier, from.getSourceFile().fileName);
  const isDue = file !== undefined && (isForEffect || program.isEager(file));
  if (isDue) loadModule(machine, file);
  return isDue;
}

const doesSomething = memoise(
  (node: TS.Expression): boolean =>
    !isFunction(unwrap(node)) &&
    runsAny(
      node,
      (inner) =>
        ts.isNewExpression(inner) ||
        ts.isAwaitExpression(inner) ||
        (ts.isCallExpression(inner) && !isRequireCall(inner)),
    ),
);

function mustRun({ program }: Machine, initializer: TS.Expression): boolean {
  return doesSomething(initializer) && program.hasEffects(initializer);
}

function defaultExport(module: Module, statement: TS.ExportAssignment): Outcome {
  const { slots, machine } = module.scope;
  if (slots.has('default')) return slots.get('default') as Value;
  machine.journal.put(slots, 'default', new Unknown());
  return after(evaluate(statement.expression, module.scope), (value) => {
    if (!isThrow(value))
      machine.journal.put(
        statement.isExportEquals ? module.record.slots : slots,
        statement.isExportEquals ? 'exports' : 'default',
        value as Value,
      );
    return value;
  });
}

/** Runs one top-level statement. What only declares something waits until its name is used. */
function runTopLevel(statement: TS.Statement, module: Module): Outcome<unknown> {
  const { scope } = module;
  const { machine } = scope;
  if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) {
    const clause = ts.isImportDeclaration(statement) ? statement.importClause : statement;
    return clause?.isTypeOnly || loadIfEager(machine, textOf(statement.moduleSpecifier), statement, !clause);
  }
  if (ts.isExportAssignment(statement))
    return (statement.isExportEquals || mustRun(machine, statement.expression)) && defaultExport(module, statement);
  if (!ts.isVariableStatement(statement)) return execute(statement, scope);
  return each(statement.declarationList.declarations, (declaration) => {
    const initializer = declaration.initializer && unwrap(declaration.initializer);
    if (!initializer) return undefined;
    const required = ts.isPropertyAccessExpression(initializer) ? initializer.expression : initializer;
    if (isRequireCall(required)) return loadIfEager(machine, textOf(required.arguments[0]), required, false);
    const isCommonJsExport =
      ts.isBinaryExpression(initializer) && initializer.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return (isCommonJsExport || mustRun(machine, initializer)) && runDeclaration(declaration, scope);
  });
}

export function loadModule(machine: Machine, file: string): Module | undefined {
  const loaded = machine.modules.get(file);
  if (loaded || file.endsWith('.json')) return loaded;
  machine.allowance.demandFile();
  const { program } = machine;
  const { source, gap } = program.parse(file);
  if (gap) return void machine.addGap(gap);
  machine.allowance.takeFile();

  const exports = Object.assign(new Thing(), { origin: source });
  const commonJs = new Scope(machine, source.endOfFileToken, undefined, {
    self: exports,
    args: [],
    callee: undefined,
    home: undefined,
  });
  const module: Module = { source, scope: commonJs.child(source), record: openRecord({ exports }) };
  const isEntry = file === program.entry;
  module.record.slots.set('parent', isEntry ? null : new Thing());
  commonJs.slots.set('module', module.record).set('exports', exports);
  commonJs.slots.set('require', openRecord({ main: new Lazy(() => machine.modules.get(program.entry)?.record) }));
  machine.journal.put(machine.modules, file, module);

  // A statement that throws has met a wrong guess of ours, as a program that is deployed does start.
  const runAll = (): Outcome<undefined> =>
    each(source.statements, (statement) => after(runTopLevel(statement, module), () => undefined));
  machine.phase.load(machine, source, () => void startAsync(machine, runAll));
  return module;
}

function findDefault(module: Module): Export | undefined {
  const { scope, source } = module;
  const statement = source.statements.find(
    (one) => ts.isExportAssignment(one) || hasModifier(one, ts.SyntaxKind.DefaultKeyword),
  );
  if (!statement) return undefined;
  if (ts.isExportAssignment(statement)) {
    const exported = unwrap(statement.expression);
    return ts.isIdentifier(exported)
      ? { scope, name: exported.text }
      : { get: () => resultNow(scope, () => defaultExport(module, statement)) };
  }
  const { name } = statement as TS.ClassDeclaration;
  if (name) return { scope, name: name.text };
  const make = (): Value =>
    isFunction(statement)
      ? new Closure(statement, scope)
      : resultNow(scope, () => evaluateClass(statement as TS.ClassDeclaration, scope));
  return { get: () => scope.machine.singleton(`default:${module.source.fileName}`, make) };
}

function findInCommonJs(machine: Machine, module: Module, name: string): Export | undefined {
  const exports = getProperty(machine, module.record, 'exports');
  if (hasProperty(machine, exports, name)) return { get: () => getProperty(machine, exports, name) };
  return name === 'default' ? { get: () => exports } : undefined;
}

/** What a file's `export … from` and `export { … }` statements say. */
interface ExportIndex {
  readonly named: ReadonlyMap<string, TS.ExportSpecifier | TS.NamespaceExport>;
  readonly stars: readonly string[];
}

const exportIndexOf = memoise((source: TS.SourceFile): ExportIndex => {
  const named = new Map<string, TS.ExportSpecifier | TS.NamespaceExport>();
  const stars: string[] = [];
  for (const { exportClause, moduleSpecifier } of source.statements.filter(ts.isExportDeclaration)) {
    if (!exportClause) stars.push(textOf(moduleSpecifier));
    else
      for (const element of ts.isNamespaceExport(exportClause) ? [exportClause] : exportClause.elements)
        if (!named.has(element.name.text)) named.set(element.name.text, element);
  }
  return { named, stars };
});

function followClause(
  { scope, source }: Module,
  element: TS.ExportSpecifier | TS.NamespaceExport,
  seen: Set<string>,
): Export | undefined {
  const { machine } = scope;
  const statement = ts.findAncestor(element, ts.isExportDeclaration) as TS.ExportDeclaration;
  const specifier = textOf(statement.moduleSpecifier);
  if (ts.isNamespaceExport(element)) return { get: () => moduleValue(machine, specifier, statement, true) };
  const name = (element.propertyName ?? element.name).text;
  if (!statement.moduleSpecifier) return { scope, name };
  const target = machine.program.resolve(specifier, source.fileName);
  return target
    ? findExport(machine, target, name, seen)
    : { get: () => importValue(machine, specifier, name, statement) };
}

function followStars({ scope: { machine }, source }: Module, name: string, seen: Set<string>): Export | undefined {
  const { program } = machine;
  for (const specifier of exportIndexOf(source).stars) {
    const target = program.resolve(specifier, source.fileName);
    const found = target && program.mayExport(target, name) && findExport(machine, target, name, seen);
    if (found) return found;
  }
  return undefined;
}

export function findExport(machine: Machine, file: string, name: string, seen = new Set<string>()): Export | undefined {
  const module = seen.has(`${file}:${name}`) ? undefined : loadModule(machine, file);
  if (!module) return undefined;
  seen.add(`${file}:${name}`);
  const { source, scope } = module;
  if (!hasExports(source)) return findInCommonJs(machine, module, name);

  const element = exportIndexOf(source).named.get(name);
  if (element) return followClause(module, element, seen);
  if (name === 'default') return findDefault(module);
  const declaration = declarationsOf(source).get(name);
  return declaration && !isImportBinding(declaration) ? { scope, name } : followStars(module, name, seen);
}

function valueOfExport(found: Export): Value {
  return 'get' in found ? found.get() : readVariable(found.scope, found.name);
}

/** A whole module, as `require` or, with `isNamespace`, as `import *` gives it. */
export function moduleValue(machine: Machine, specifier: string, at: TS.Node, isNamespace: boolean): Value {
  const { program, host } = machine;
  const from = at.getSourceFile().fileName;
  const file = program.resolve(specifier, from);
  if (!file) {
    if (!specifier.startsWith('.')) return host.module(machine, specifier, from);
    machine.tell({ kind: 'not-followed', node: at, reason: `The import of '${specifier}' leads to no file.` });
    return new Unknown();
  }
  if (file.endsWith('.json')) return machine.singleton(file, () => fromJson(program.readJson(file)));
  const module = loadModule(machine, file);
  if (!module) return new Unknown();
  if (!isNamespace && !hasExports(module.source)) return getProperty(machine, module.record, 'exports');
  const inherited = (name: string): Value | typeof ABSENT => {
    const found = findExport(machine, file, name);
    return found ? valueOfExport(found) : ABSENT;
  };
  return machine.singleton(`namespace:${file}`, () =>
    Object.assign(new Thing(), { inherited, inheritedKeys: exportedNames(module.source) }),
  );
}

function importValue(machine: Machine, specifier: string, name: string, at: TS.Node): Value {
  const file = machine.program.resolve(specifier, at.getSourceFile().fileName);
  if (file && name !== '*' && !file.endsWith('.json')) {
    const found = findExport(machine, file, name);
    return found ? valueOfExport(found) : new Unknown();
  }
  const generated = file ? undefined : machine.host.generated(machine, name);
  if (generated) return generated;
  const whole = moduleValue(machine, specifier, at, !ts.isImportEqualsDeclaration(at));
  return name === '*' || (name === 'default' && (isBuiltin(specifier ?? '') || !hasProperty(machine, whole, name)))
    ? whole
    : getProperty(machine, whole, name);
}

/** What an imported name holds. One that names a variable of the project's follows that variable. */
export function importBinding(binding: ImportBinding, { machine }: Scope): Value | Lazy {
  const { specifier, imported } = importOf(binding);
  const file = machine.program.resolve(specifier, binding.getSourceFile().fileName);
  const found = file && imported !== '*' && findExport(machine, file, imported);
  return found ? new Lazy(() => valueOfExport(found)) : importValue(machine, specifier, imported, binding);
}
