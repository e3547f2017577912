/** Reads the modules of a NestJS application from their syntax. Running them would load every file of the program. */
import type { Provider, WiredModule, Wiring } from '../shutdown/program.js';
import { baseOf, decoratorOf, fieldOf } from '../source/classes.js';
import { ts, type TS } from '../source/compiler.js';
import { descendants, isFunction, unwrap } from '../source/syntax.js';
import { Definitions, type Files } from './definitions.js';

/** Code that a request passes through on its way to a controller, or that takes requests in another way. */
const BESIDE_CONTROLLERS = /Guard|Interceptor|Middleware|Gateway|GraphQL|useGlobal|connectMicroservice/;
/** Calls and constants, one inside another, through which a list is followed. */
const MAX_DEPTH = 12;

/** What an expression may be, of all that a module can list. */
type Listed = TS.ClassLikeDeclaration | TS.ObjectLiteralExpression;

/** The expressions of which a node's value is made up. */
function partsOf(node: TS.Node, definitions: Definitions): readonly (TS.Node | undefined)[] {
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node)) return [node.left, node.right];
  if (ts.isSpreadElement(node) || ts.isPropertyAccessExpression(node) || ts.isAwaitExpression(node))
    return [node.expression];
  if (ts.isCallExpression(node)) return [node.expression, ...node.arguments];
  if (ts.isVariableDeclaration(node)) return [node.initializer, ...pushedTo(node)];
  if (!isFunction(node)) return [definitions.of(node)];
  const returns = descendants(node, (inner) => !isFunction(inner)).filter(ts.isReturnStatement);
  return [node.body, ...returns.map(({ expression }) => expression)];
}

function pushedTo({ name, parent }: TS.VariableDeclaration): TS.Expression[] {
  const callee = `${name.getText()}.push`;
  const block = parent.parent.parent as TS.Node | undefined;
  const calls = block?.getText().includes(callee) ? descendants(block).filter(ts.isCallExpression) : [];
  return calls.flatMap((call) => (call.expression.getText() === callee ? call.arguments : []));
}

function listedIn(root: TS.Node | undefined, definitions: Definitions, depth = 0, seen = new Set<TS.Node>()): Listed[] {
  const node = root && unwrap(root as TS.Expression);
  if (!node || seen.has(node) || depth > MAX_DEPTH) return [];
  seen.add(node);
  if (ts.isClassLike(node) || ts.isObjectLiteralExpression(node)) return [node];
  return partsOf(node, definitions).flatMap((part) => listedIn(part, definitions, depth + 1, seen));
}

class ModuleReader {
  readonly modules = new Map<TS.ClassLikeDeclaration, WiredModule>();
  readonly #imports = new Map<WiredModule, WiredModule[]>();
  readonly #any: Definitions;
  readonly #wanted: Definitions;

  constructor(
    files: Files,
    private readonly isWanted: (file: string) => boolean,
  ) {
    this.#any = new Definitions(files);
    this.#wanted = new Definitions(files, isWanted);
  }

  /** `descriptions` are the objects that say what a module holds: its decorator's, and those of a dynamic module. */
  read(node: TS.ClassLikeDeclaration, outside: readonly TS.ObjectLiteralExpression[] = []): WiredModule {
    const known = this.modules.get(node);
    const module = known ?? { node, distance: 0, isGlobal: false, providers: [] };
    this.modules.set(node, module);
    const own = known ? [] : [...listedIn(decoratorOf(node, 'Module')?.arguments[0], this.#any), ...descendants(node)];
    const descriptions = [...new Set([...own, ...outside])].filter(ts.isObjectLiteralExpression);
    const listed = (key: string, definitions: Definitions): Listed[] =>
      descriptions.flatMap((description) => listedIn(fieldOf(description, key), definitions));
    module.isGlobal ||=
      decoratorOf(node, 'Global') !== undefined ||
      descriptions.some((description) => fieldOf(description, 'global')?.kind === ts.SyntaxKind.TrueKeyword);
    for (const one of [...listed('controllers', this.#wanted), ...listed('providers', this.#wanted)])
      module.providers.push(...this.#providersOf(one));
    const imports = this.#imports.get(module) ?? [];
    this.#imports.set(module, imports);
    for (const one of listed('imports', this.#any)) {
      const [type] = ts.isClassLike(one) ? [one] : listedIn(fieldOf(one, 'module'), this.#any).filter(ts.isClassLike);
      const isNew = !ts.isClassLike(one) && !this.#described.has(one);
      this.#described.add(one);
      if (type) imports.push(this.read(type, isNew ? [one] : []));
    }
    return module;
  }

  readonly #described = new Set<TS.Node>();

  #providersOf(listed: Listed): Provider[] {
    if (ts.isClassLike(listed))
      return this.isWanted(listed.getSourceFile().fileName) ? [{ type: listed, literal: undefined }] : [];
    if (!fieldOf(listed, 'provide')) return [];
    const made = descendants(listed).filter(ts.isNewExpression).at(0)?.expression;
    const [type] = listedIn(fieldOf(listed, 'useClass') ?? made, this.#wanted).filter(ts.isClassLike);
    return [{ type, literal: listed }];
  }

  /** A module's distance is the length of the longest chain of imports that leads to it. One that closes a cycle is left out. */
  measure(root: WiredModule): void {
    const finished: WiredModule[] = [];
    const seen = new Set<WiredModule>();
    const visit = (module: WiredModule): void => {
      seen.add(module);
      for (const imported of this.#imports.get(module) ?? []) if (!seen.has(imported)) visit(imported);
      finished.push(module);
    };
    visit(root);
    for (const module of finished.reverse()) {
      seen.delete(module);
      for (const imported of this.#imports.get(module) ?? [])
        if (seen.has(imported)) imported.distance = Math.max(imported.distance, module.distance + 1);
    }
  }
}

/** How long the longest chain of classes is that a class has injected. */
function levelsBy(definitions: Definitions): (type: TS.ClassLikeDeclaration) => number {
  const levels = new Map<TS.Node, number>();
  return function levelOf(type): number {
    if (levels.has(type)) return levels.get(type) as number;
    levels.set(type, 0);
    const constructor = type.members.find(ts.isConstructorDeclaration);
    const levelBehind = (name: TS.Node | undefined): number => {
      const definition = name && definitions.of(name);
      return definition && ts.isClassLike(definition) ? levelOf(definition) : 0;
    };
    const below = (constructor?.parameters ?? []).map(
      ({ type: declared }) =>
        1 + levelBehind(declared && ts.isTypeReferenceNode(declared) ? declared.typeName : undefined),
    );
    levels.set(type, constructor ? Math.max(0, ...below) : levelBehind(baseOf(type)));
    return levels.get(type) as number;
  };
}

/** Of the classes that the modules list, only those in files that are `wanted` are parsed and given. */
export function wiringOf(
  root: TS.ClassLikeDeclaration,
  files: Files & { readonly entry: string },
  isWanted: (file: string) => boolean,
): Wiring {
  const texts = new Set([files.entry, root.getSourceFile().fileName]);
  const reader = new ModuleReader(files, (file) => (texts.add(file), isWanted(file)));
  reader.measure(reader.read(root));
  const modules = [...reader.modules.values()];
  const sources = [...new Set(modules.map(({ node }) => node.getSourceFile()))];
  return {
    modules,
    levelOf: levelsBy(new Definitions(files)),
    mentions: (name) => sources.some(({ text }) => text.includes(`${name}.`)),
    hasOnlyControllers: () =>
      ![...texts, ...sources.map(({ fileName }) => fileName)].some((file) =>
        BESIDE_CONTROLLERS.test(files.read(file) ?? ''),
      ),
  };
}
