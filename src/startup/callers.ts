/** Who calls the function that holds a registration, found by name. */
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import type { Content } from '../source/disk.js';
import { memoise, remember } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import { declaredName, descendants, enclosingFunction } from '../source/syntax.js';
import type { Project } from './project.js';

/** How many callers away from a registration a name is still followed. */
const MAX_HOPS = 4;
/** How many imports away from a function its callers are sought. Barrels take up some. */
const MAX_DISTANCE = 3;
const MAX_FILES_PER_NAME = 6;
const MAX_MENTIONS_PER_HOP = 12;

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

function mentionsOf(project: Project, node: TS.Node, folder: string, entry: string | undefined): TS.Node[] {
  const { repository, importers } = project;
  const name = nameAround(node);
  if (!name) return [];
  const found: TS.Node[] = [];
  let files = 0;
  const ancestors = importers.ancestorsOf(node.getSourceFile().fileName, folder);
  for (const [file, distance] of ancestors) {
    if (distance > MAX_DISTANCE || files >= MAX_FILES_PER_NAME) break;
    const mayCall =
      mayCallIn(repository.read(file))(name) && (!entry || importers.ancestorsOf(file, folder).has(entry));
    const source = mayCall && parse(repository, file).source;
    if (!source) continue;
    files++;
    // Another module's function may have the same name.
    found.push(...(mentionsIn(source).get(name) ?? []).filter((one) => ancestors.has(moduleOf(project, one) ?? file)));
  }
  return found;
}

/** The node, the mentions of the function that holds it, the mentions of theirs, and so on. */
export function findCallers(project: Project, node: TS.Node, folder: string, entry?: string): TS.Node[] {
  const found = new Set([node]);
  let frontier = [node];
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const mentions = new Set(frontier.flatMap((step) => mentionsOf(project, step, folder, entry)));
    frontier = [...mentions].filter((mention) => !found.has(mention)).slice(0, MAX_MENTIONS_PER_HOP);
    for (const mention of frontier) found.add(mention);
  }
  return [...found];
}
