import { stopFunctionsOf } from '../rehearsal/handlers.js';
import type { Program } from '../rehearsal/machine.js';
import { declarationsOf } from '../rehearsal/scope.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import type { Content } from '../source/disk.js';
import { parse } from '../source/parse.js';
import {
  contains,
  declaredName,
  descendants,
  enclosingFunction,
  isFunction,
  lastName,
  memoise,
  runsAny,
} from '../source/syntax.js';
import { nameAround } from './callers.js';
import type { Project } from './project.js';
import { findRegistries } from './registrations.js';
import { findEndlessResponses } from './streams.js';

/** Words of a file whose loading may start intake or add a hook. */
const HAS_EFFECTS =
  /\.listen\(|createServer\(|new (\w+\.)?(\w*Worker|WebSocketServer|Server|CronJob|Cron)\b|\.(schedule|scheduleJob|process|consume|serve)\(|\bserve\(|\nglobal(This)?\.\w+ =/;

const STARTS_MORE = /\.listen\(|new \w*Worker\(|\b(start|init)\w*(Server|Workers?|Consumers?)\(/;

const hasEffects = memoise(({ text = '' }: Content): boolean => HAS_EFFECTS.test(text));
const mentionsEffects = memoise((node: TS.Node): boolean => HAS_EFFECTS.test(node.getText()));

export interface Plan {
  readonly entry: string;
  /** The registration that start-up must reach, if there is one. */
  readonly target: TS.Node | undefined;
  /** The folder in which importers are sought. */
  readonly folder: string;
  readonly settings: Settings;
  readonly env: ReadonlyMap<string, string>;
}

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
  const leads = target && !ts.isMethodDeclaration(target) ? project.callersOf(target, folder) : [];
  const registries = [...new Set([...calls, ...leads.slice(0, 1)].map((call) => call.getSourceFile()))].flatMap(
    findRegistries,
  );
  const allLeads = [...leads, ...[...calls, ...registries].flatMap((call) => project.callersOf(call, home))];
  const leadFiles = new Set(allLeads.map((node) => node.getSourceFile().fileName));
  const runsOnLoad = allLeads.filter((lead) => !nameAround(lead)).map((lead) => lead.getSourceFile().fileName);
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
    stopFunctions: new Set([...calls, ...(target ? [target] : [])].flatMap((call) => stopFunctionsOf(call, settings))),
    parse: (file) => (touch(file), parse(repository, file)),
    readJson: (file) => (touch(file), repository.readJson(file)),
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    versionOf: (packageName, from) => project.versionOf(packageName, from),
    hasEffects(initializer) {
      const source = initializer.getSourceFile();
      if (
        source.fileName === entry ||
        allLeads.some((lead) => contains(initializer, lead)) ||
        mentionsEffects(initializer)
      )
        return true;
      const isOwn = (node: TS.Node): boolean =>
        ts.isIdentifier(node) &&
        /^(Function|Class)Declaration$/.test(ts.SyntaxKind[declarationsOf(source).get(node.text)?.kind ?? 0] as string);
      return mentionsEffects(source) && runsAny(initializer, isOwn);
    },
    startsMoreAfter: memoise((node: TS.Node) => {
      const { pos } =
        ts.isCallExpression(node) && lastName(node.expression) === 'then' ? node.arguments : { pos: node.end };
      const owner = enclosingFunction(node) ?? node.getSourceFile();
      const isLater = (lead: TS.Node): boolean => lead.pos >= pos && contains(owner, lead);
      const loop = ts.findAncestor(node, (outer) => (outer === owner ? 'quit' : ts.isWhileStatement(outer)));
      return (
        (loop !== undefined && leadFiles.has(node.getSourceFile().fileName)) ||
        allLeads.some(isLater) ||
        STARTS_MORE.test(node.getSourceFile().text.slice(pos, owner.end))
      );
    }),
    isEager(file) {
      if (!eager.has(file))
        eager.set(file, onTheWay.has(file) || leadFiles.has(file) || (touch(file), hasEffects(repository.read(file))));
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
      (target && ts.isMethodDeclaration(target)
        ? registrations.filter((node) => node.parent === target.parent)
        : registrations
      )
        .filter((node) => isFunction(node) && declaredName(node) === method)
        .map((node) => node.parent as TS.ClassLikeDeclaration),
    endlessResponses: () =>
      project
        .streamersIn(home, settings)
        .filter((file) => importers.ancestorsOf(file, home).has(entry))
        .flatMap((file) => findEndlessResponses(parse(repository, file).source)),
  };
}
