import { stopFunctionsOf } from '../shutdown/handlers.js';
import type { Program } from '../interpreter/program.js';
import { ts, type TS } from '../source/compiler.js';
import { aliasIn } from '../source/aliases.js';
import { splitSpecifier } from '../source/package-exports.js';
import { installedNameOf } from '../source/installed.js';
import { memoise, once, remember } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import { GLOBAL_SUPPLIERS, setsGlobal, setsProperty } from '../source/setters.js';
import { declaredName } from '../source/syntax.js';
import { namesMember, plainMethodAround } from './dead-methods.js';
import { fileHasEffects, initialiserHasEffects, mayStartIntake, startsIntakeAfter } from './effects.js';
import { holdsRoutes, isCalledByFramework, mayHoldClassHook } from './frameworks.js';
import { filesOf } from './definitions.js';
import { subclassesOf } from './subclasses.js';
import { wiringOf } from './wiring.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Wiring } from '../shutdown/program.js';
import { Leads } from './leads.js';
import type { Plan } from './plan.js';
import type { Project } from './project.js';
import { findEndlessResponses } from './streams.js';

/** The program that starts at a plan's entry. Every file that the rehearsal reads is added to `read`. */
export function programOf(project: Project, plan: Plan, read: Set<string>): Program {
  const { repository, resolver, importers } = project;
  const { entry, preloads, target, settings, env } = plan;
  const home = project.packageOf(entry);
  const isLoaded = (file: string): boolean =>
    [entry, ...preloads].some((root) => importers.ancestorsOf(file, home).has(root));
  const isImported = (file: string): boolean =>
    isLoaded(file) || importers.ancestorsOf(file, repository.root).has(entry);
  const isInReach = (file: string): boolean => read.has(file) || project.packageOf(file) === home;
  const registrations = project
    .candidatesIn(home, settings)
    .filter(isLoaded)
    .flatMap((file) => project.registrationsIn(file, settings));
  const imports = [...registrations, ...(target ? [target] : [])].filter(ts.isStringLiteralLike);
  const listeningBehind = (node: TS.StringLiteralLike): readonly string[] =>
    project.listeningBehind(node.text, node.getSourceFile().fileName);
  const inPackages = [...new Set(imports.flatMap(listeningBehind))].flatMap((file) =>
    project.registrationsIn(file, settings),
  );
  const calls = [...registrations, ...inPackages].filter((node) => !ts.isMethodDeclaration(node));
  // A hook that is rehearsed without its application is rehearsed alone, so that no other can hold it up.
  const isAlone = target !== undefined && ts.isMethodDeclaration(target);
  // Providers may come from any package of the repository.
  const hooksIn = once((): readonly TS.MethodDeclaration[] =>
    project
      .candidatesIn(undefined, settings)
      .filter((file) => mayHoldClassHook(repository.read(file).text ?? ''))
      .filter(isImported)
      .flatMap((file) => project.registrationsIn(file, settings))
      .filter(ts.isMethodDeclaration)
      .filter(({ parent }) => !isAlone || parent === target.parent),
  );
  const leads = new Leads(project, plan, calls);

  const isNamed = remember((name: string): boolean =>
    project.sources
      .in(repository.root)
      .some((file) => isInReach(file) && namesMember(repository.read(file).text ?? '', name)),
  );

  const isSetBy = (sets: typeof setsGlobal): ((name: string) => boolean) =>
    remember((name: string) =>
      [...read, ...project.sources.in(repository.root)].some(
        (file) => isInReach(file) && sets(repository.read(file).text ?? '', name),
      ),
    );
  const setters = { global: isSetBy(setsGlobal), property: isSetBy(setsProperty) };

  function noted(file: string): string {
    read.add(file);
    return file;
  }

  function parseImport(specifier: string, from: string): TS.SourceFile | undefined {
    const file = resolver.resolve(specifier, from);
    return typeof file === 'string' ? parse(repository, noted(file)).source : undefined;
  }

  const files = filesOf(project, noted);
  const subclassesInProgram = memoise((type: TS.ClassLikeDeclaration) =>
    subclassesOf(project, type).filter((one) => isImported(one.getSourceFile().fileName)),
  );

  function wire(root: TS.ClassLikeDeclaration): Wiring {
    const types = new Set(hooksIn().map(({ parent }) => parent as TS.ClassLikeDeclaration));
    const heirs = new Set([...types].flatMap(subclassesInProgram).map((type) => type.getSourceFile().fileName));
    const controllers = new Set<string>();
    const wiring = wiringOf(root, { ...files, entry }, (file) => {
      const content = repository.read(noted(file));
      if (holdsRoutes(content) && controllers.add(file).size <= LIMITS.controllers) return true;
      return heirs.has(file) || isCalledByFramework(content) || fileHasEffects(content);
    });
    return {
      ...wiring,
      hasOnlyControllers: () => controllers.size <= LIMITS.controllers && wiring.hasOnlyControllers(),
    };
  }

  return {
    entry,
    home,
    settings,
    env,
    isProcessOne: plan.isProcessOne,
    isInterrupted: plan.isInterrupted ?? false,
    isSteered: target !== undefined,
    stopFunctions: new Set((target ? [...calls, target] : calls).flatMap((call) => stopFunctionsOf(call, settings))),
    ...files,
    parse(file) {
      const parsed = files.parse(file);
      const name = parsed.gap && installedNameOf(repository.root, file);
      return name
        ? { gap: { file: entry, line: 1, reason: `A script of the package ${name} could not be parsed.` } }
        : parsed;
    },
    unaliased(specifier, from) {
      const [alias, subpath] = splitSpecifier(specifier);
      const real = repository.packagesOf(from).flatMap(({ json }) => aliasIn(json, alias) ?? [])[0];
      return real ? real.name + subpath : specifier;
    },
    isInstalled: (packageName, from) => project.installed.folderOf(packageName, from) !== '',
    importOf: ({ fileName }) => imports.find((node) => listeningBehind(node).includes(fileName)),
    readJson: (file) => repository.readJson(noted(file)),
    versionOf: (packageName, from, isExact) => project.versionOf(packageName, from, isExact),
    isEager: (file) => leads.passThrough(file) || fileHasEffects(repository.read(noted(file))),
    hasEffects: (initializer) =>
      initializer.getSourceFile().fileName === entry || leads.areIn(initializer) || initialiserHasEffects(initializer),
    startsMoreAfter: memoise((node: TS.Node) => leads.followAwait(node)),
    startsIntakeAfter,
    maySet: (name, as) =>
      setters[as](name) ||
      (as === 'global' && GLOBAL_SUPPLIERS.some((one) => project.versionOf(one, entry) !== undefined)),
    isDead: (node) => {
      const name = plainMethodAround(node);
      return name !== undefined && !isNamed(name);
    },
    mayStartIntake: memoise((node: TS.Node) => mayStartIntake(node, parseImport)),
    configuration: plan.configuration ?? new Map(),
    leadOf: memoise((node: TS.Node) => leads.leadOf(node)),
    classesWith: (method) =>
      hooksIn()
        .filter((hook) => declaredName(hook) === method)
        .map(({ parent }) => parent as TS.ClassLikeDeclaration),
    subclassesOf: subclassesInProgram,
    wiringOf: memoise((root: TS.ClassLikeDeclaration) => wire(root)),
    endlessResponses: () =>
      project
        .streamersIn(home, settings)
        .filter(isLoaded)
        .flatMap((file) => findEndlessResponses(parse(repository, noted(file)).source)),
  };
}
