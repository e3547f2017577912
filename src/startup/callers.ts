/** Who calls the function that holds a registration, found by name. */
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import type { Content } from '../source/disk.js';
import { memoise, remember } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import { declaredName, descendants, dottedName, enclosingFunction } from '../source/syntax.js';
import type { Project } from './project.js';

/** How many callers away from a registration a name is still followed. */
const MAX_HOPS = 4;

/** How widely the callers of a function are sought. `distance` counts imports, of which barrels take up some. */
interface Reach {
  readonly distance: number;
  readonly files: number;
  readonly mentions: number;
}

/** Each direct caller may hand over a hook of its own, so none is left out. */
const DIRECT: Reach = { distance: Infinity, files: Infinity, mentions: Infinity };
/** Further out the names are common ones, such as `start`, and start-up comes to most of their calls by itself. */
const INDIRECT: Reach = { distance: 3, files: 6, mentions: 12 };

/** The name by which the code around a node is called from elsewhere. Undefined if it runs when its file loads. */
export function nameAround(node: TS.Node): string | undefined {
  const owner = enclosingFunction(node);
  return owner && (declaredName(owner) ?? nameAround(owner));
}

/** By name, the identifiers of a file that call something or hand it to a call. */
const mentionsIn = memoise((source: TS.SourceFile): ReadonlyMap<string, readonly TS.Node[]> => {
  const mentions = new Map<string, TS.Node[]>();
  for (const node of descendants(source, (inner) => !ts.isTypeNode(inner) && !ts.isImportDeclaration(inner))) {
    if (!ts.isMemberName(node)) continue;
    const use = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node;
    if (!ts.isCallExpression(use.parent) && !ts.isNewExpression(use.parent)) continue;
    const known = mentions.get(node.text);
    if (known) known.push(node);
    else mentions.set(node.text, [node]);
  }
  return mentions;
});

/** A text test for a call of a name, which spares parsing most of the files that import its own. */
const mayCallIn = memoise(({ text = '' }: Content) =>
  remember((name: string): boolean => new RegExp(`${name.replace(/\W/g, '\\$&')}\\s*(<.*>)?(\\?\\.)?[(),]`).test(text)),
);

/** The file that `jobs` stands for in `jobs.start`, if it is the name of a whole import. */
function moduleOf({ resolver }: Project, mention: TS.Node): string | undefined {
  const { parent } = mention;
  if (!ts.isPropertyAccessExpression(parent) || !ts.isIdentifier(parent.expression)) return undefined;
  const source = mention.getSourceFile();
  const declaration = declarationsOf(source).get(parent.expression.text);
  const specifier = declaration && ts.isNamespaceImport(declaration) && declaration.parent.parent.moduleSpecifier;
  return specifier && ts.isStringLiteral(specifier) ? resolver.resolve(specifier.text, source.fileName) : undefined;
}

/** Whether the code around a node is a function with no name of its own, which its file exports as a whole. */
function isInWholeExport(node: TS.Node): boolean {
  const owner = enclosingFunction(node);
  if (!owner) return false;
  const { parent } = owner;
  const isAssigned = ts.isBinaryExpression(parent) && dottedName(parent.left) === 'module.exports';
  const isDefault = ts.isExportAssignment(parent) || (ts.isFunctionDeclaration(owner) && !owner.name);
  return isAssigned || isDefault || (!declaredName(owner) && isInWholeExport(owner));
}

/** The calls of such a function: `require('./server')()`, or those of the name that an importer gives it. */
function callsOfFile({ repository, resolver }: Project, file: string, importer: string): TS.Node[] {
  const { source } = parse(repository, importer);
  if (!source) return [];
  const isLoad = ({ text, parent }: TS.StringLiteralLike): boolean =>
    (ts.isImportDeclaration(parent) || (ts.isCallExpression(parent) && dottedName(parent.expression) === 'require')) &&
    resolver.resolve(text, importer) === file;
  return descendants(source)
    .filter(ts.isStringLiteralLike)
    .filter(isLoad)
    .flatMap(({ parent: load }): readonly TS.Node[] => {
      const use = load.parent;
      if (ts.isCallExpression(use) && use.expression === load) return [load];
      const binding = ts.isImportDeclaration(load) ? load.importClause : ts.isVariableDeclaration(use) && use;
      return (binding && mentionsIn(source).get(binding.name?.getText() ?? '')) || [];
    });
}

function mentionsOf(
  project: Project,
  node: TS.Node,
  folder: string,
  entry: string | undefined,
  reach: Reach,
): TS.Node[] {
  const { repository, importers } = project;
  const own = node.getSourceFile().fileName;
  const isOfProgram = (file: string): boolean => !entry || importers.ancestorsOf(file, folder).has(entry);
  if (isInWholeExport(node))
    return importers
      .of(own, folder)
      .filter(isOfProgram)
      .slice(0, reach.files)
      .flatMap((file) => callsOfFile(project, own, file));
  const name = nameAround(node);
  if (!name) return [];
  const found: TS.Node[] = [];
  let files = 0;
  const ancestors = importers.ancestorsOf(own, folder);
  for (const [file, distance] of ancestors) {
    if (distance > reach.distance || files >= reach.files) break;
    const mayCall = mayCallIn(repository.read(file))(name) && isOfProgram(file);
    const source = mayCall && parse(repository, file).source;
    if (!source) continue;
    files++;
    // Another module's function may have the same name.
    found.push(...(mentionsIn(source).get(name) ?? []).filter((one) => ancestors.has(moduleOf(project, one) ?? file)));
  }
  return found;
}

function takesArguments(node: TS.Node): boolean {
  const owner = enclosingFunction(node);
  return owner !== undefined && (declaredName(owner) ? owner.parameters.length > 0 : takesArguments(owner));
}

/** The node, the mentions of the function that holds it, the mentions of theirs, and so on. */
export function findCallers(project: Project, node: TS.Node, folder: string, entry?: string): TS.Node[] {
  const found = new Set([node]);
  let frontier = [node];
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const reach = hop === 0 && takesArguments(node) ? DIRECT : INDIRECT;
    const byStep = frontier.map((step) =>
      mentionsOf(project, step, folder, entry, reach).filter((mention) => !found.has(mention)),
    );
    // One function with many callers must not crowd out the only caller of another.
    const nearest = byStep.flatMap((mentions) => mentions.slice(0, 1));
    frontier = [...new Set([...[...new Set(byStep.flat())].slice(0, reach.mentions), ...nearest])];
    for (const mention of frontier) found.add(mention);
  }
  return [...found];
}
