import type { Program } from '../rehearsal/machine.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { parse } from '../source/parse.js';
import { contains, declaredName, descendants, enclosingFunction, isFunction, memoise } from '../source/syntax.js';
import type { Project } from './project.js';

/** Words of a file whose loading may start intake or add a hook. */
const HAS_EFFECTS =
  /\.listen\(|createServer\(|new (\w+\.)?(\w*Worker|WebSocketServer|Server|CronJob|Cron)\b|\.(schedule|scheduleJob|process|consume|serve)\(|\bserve\(/;

/** How many callers away from a registration a name is still followed. */
const MAX_HOPS = 4;

export interface Plan {
  readonly entry: string;
  /** The registration that start-up must reach, if there is one. */
  readonly target: TS.Node | undefined;
  /** The folder in which importers are sought. */
  readonly folder: string;
  readonly settings: Settings;
  readonly env: ReadonlyMap<string, string>;
}

/** The names by which the code around a node is called from elsewhere. */
export function namesAround(node: TS.Node): string[] {
  const names: string[] = [];
  for (let owner = enclosingFunction(node); owner; owner = enclosingFunction(owner)) {
    const name = declaredName(owner);
    if (name) return [name];
  }
  return names;
}

/** The functions that lead to `node`: the one that holds it, those that mention that one, and so on. */
export function callersOf(project: Project, node: TS.Node, files: readonly string[]): TS.Node[] {
  const found = new Set([node]);
  let frontier = [node];
  for (let hop = 0; hop < MAX_HOPS && frontier.length > 0; hop++) {
    const next: TS.Node[] = [];
    for (const step of frontier) {
      const [name] = namesAround(step);
      const own = step.getSourceFile().fileName;
      const near = files
        .filter((file) => name && (file === own || project.repository.read(file).text?.includes(name)))
        .slice(0, 12);
      for (const file of near)
        for (const mention of mentionsIn(parse(project.repository, file).source ?? step.getSourceFile()).get(
          name as string,
        ) ?? [])
          if (!found.has(mention) && found.add(mention)) next.push(mention);
    }
    frontier = next.slice(0, 20);
  }
  return [...found];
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

/** The program that starts at a plan's entry. `touch` is told of every file that the rehearsal reads. */
export function programOf(project: Project, plan: Plan, touch: (file: string) => void): Program {
  const { repository, resolver, importers } = project;
  const { entry, target, folder, settings, env } = plan;
  const home = project.packageOf(entry);
  const targetFile = target?.getSourceFile().fileName;
  const targetAncestors = targetFile ? [...importers.ancestorsOf(targetFile, folder).keys()] : [];
  const loaded = project
    .candidatesIn(home, settings)
    .filter((file) => file === entry || importers.ancestorsOf(file, home).has(entry));
  const registrations = loaded.flatMap((file) => project.registrationsIn(file, settings));
  const calls = registrations.filter((node) => !ts.isMethodDeclaration(node));
  const leads = target && !ts.isMethodDeclaration(target) ? callersOf(project, target, targetAncestors) : [];
  const allLeads = [
    ...leads,
    ...calls.flatMap((call) =>
      callersOf(project, call, [...importers.ancestorsOf(call.getSourceFile().fileName, home).keys()]),
    ),
  ];
  const leadFiles = new Set(allLeads.map((node) => node.getSourceFile().fileName));
  const runsOnLoad = allLeads
    .filter((lead) => namesAround(lead).length === 0)
    .map((lead) => lead.getSourceFile().fileName);
  const onTheWay = new Set([...new Set(runsOnLoad)].flatMap((file) => [...importers.ancestorsOf(file, folder).keys()]));

  function leadsToTarget(node: TS.Node): boolean {
    if (leads.some((lead) => contains(node, lead))) return true;
    const from = node.getSourceFile().fileName;
    if (ts.isSourceFile(node) || !targetAncestors.includes(from) || !/\b(import|require)\b/.test(node.getText()))
      return false;
    const loads = (inner: TS.Node): boolean =>
      ts.isStringLiteralLike(inner) &&
      ts.isCallExpression(inner.parent) &&
      targetAncestors.includes(resolver.resolve(inner.text, from) ?? '');
    return [...descendants(node)].some(loads);
  }

  const read = (file: string): string | undefined => (touch(file), repository.read(file).text);
  const eager = new Map<string, boolean>();
  return {
    entry,
    settings,
    env,
    read,
    parse: (file) => (touch(file), parse(repository, file)),
    readJson: (file) => (touch(file), repository.readJson(file)),
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    versionOf: (packageName, from) => project.versionOf(packageName, from),
    isEager(file) {
      if (!eager.has(file))
        eager.set(file, onTheWay.has(file) || leadFiles.has(file) || HAS_EFFECTS.test(read(file) ?? ''));
      return eager.get(file) as boolean;
    },
    pull: memoise((node: TS.Node) =>
      leadsToTarget(node)
        ? 2
        : allLeads.some((lead) => contains(node, lead)) || (ts.isSourceFile(node) && node.fileName === entry)
          ? 1
          : 0,
    ),
    classesWith: (method) =>
      [...new Set([...registrations, ...(target ? [target] : [])])]
        .filter((node) => isFunction(node) && declaredName(node) === method)
        .map((node) => node.parent as TS.ClassLikeDeclaration),
  };
}
