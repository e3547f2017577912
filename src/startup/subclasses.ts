import { baseOf } from '../source/classes.js';
import { ts, type TS } from '../source/compiler.js';
import { descendants } from '../source/syntax.js';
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
