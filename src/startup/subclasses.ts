import { baseOf } from '../source/classes.js';
import { ts, type TS } from '../source/compiler.js';
import { descendants, hasModifier } from '../source/syntax.js';
import { Definitions, filesOf } from './definitions.js';
import type { Project } from './project.js';

/** The project's classes that extend a class, however indirectly. */
export function subclassesOf(project: Project, base: TS.ClassLikeDeclaration): TS.ClassDeclaration[] {
  const { importers, repository } = project;
  const files = filesOf(project);
  const definitions = new Definitions(files);
  const found = new Set([base]);
  for (const type of found) {
    const mention = type.name && new RegExp(`\\bextends\\s+${type.name.text.replaceAll('$', '\\$')}\\b`);
    const loaders = mention ? [...importers.ancestorsOf(type.getSourceFile().fileName, repository.root).keys()] : [];
    for (const file of loaders.filter((loader) => mention?.test(repository.peek(loader).text ?? ''))) {
      const { source } = files.parse(file);
      for (const other of source ? descendants(source).filter(ts.isClassDeclaration) : []) {
        const parent = baseOf(other);
        if (parent && definitions.of(parent) === type) found.add(other);
      }
    }
  }
  return [...found].slice(1) as TS.ClassDeclaration[];
}

/** The classes that have a method, by inheritance or as their own, and that only a framework can be building. */
export function builtByFramework(project: Project, { parent }: TS.ClassElement): TS.ClassLikeDeclaration[] {
  const { importers, repository } = project;
  if (!ts.isClassLike(parent)) return [];
  const definitions = new Definitions(filesOf(project));
  const family = [parent, ...subclassesOf(project, parent)];
  const bases = new Set(family.map(baseOf).map((base) => base && definitions.of(base)));
  const isBuiltByProject = (type: TS.ClassLikeDeclaration): boolean =>
    [...importers.ancestorsOf(type.getSourceFile().fileName, repository.root).keys()].some((file) =>
      repository.peek(file).text?.includes(`new ${type.name?.text}(`),
    );
  // A class on its own is a framework's if it extends one of the framework's.
  if (family.length === 1 && !baseOf(parent)) return [];
  return family.some(isBuiltByProject) ? [] : family.filter((type) => !bases.has(type));
}

/** Whether an abstract class's method never runs, as each class that extends it has its own and does not call this one. */
export function isOverridden(project: Project, method: TS.Node): boolean {
  if (!ts.isMethodDeclaration(method) || !ts.isClassLike(method.parent)) return false;
  const name = method.name.getText();
  const heirs = hasModifier(method.parent, ts.SyntaxKind.AbstractKeyword) ? subclassesOf(project, method.parent) : [];
  const overrides = (heir: TS.ClassDeclaration): boolean =>
    heir.members.some((member) => member.name?.getText() === name) && !heir.getText().includes(`super.${name}`);
  return heirs.length > 0 && heirs.every(overrides);
}
