/** Finds where a name is defined, across files and by syntax alone, so that no file has to be loaded for it. */
import { importOf, isImportBinding } from '../interpreter/evaluate/modules.js';
import type { Program } from '../interpreter/program.js';
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import { hasModifier, unwrap } from '../source/syntax.js';
import { parse } from '../source/parse.js';
import { mayExportFrom } from './exports.js';
import type { Project } from './project.js';

export type Files = Pick<Program, 'resolve' | 'read' | 'parse' | 'mayExport'>;

/** The project's files, with `noted` told of each that is read. */
export function filesOf({ repository, resolver }: Project, noted = (file: string): string => file): Files {
  return {
    read: (file) => repository.read(noted(file)).text,
    parse: (file) => parse(repository, noted(file)),
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    mayExport: (file, name) => mayExportFrom(repository.read(noted(file)))(name),
  };
}

/** Re-exports, one behind another, through which a name is followed. */
const MAX_HOPS = 8;

export class Definitions {
  /** A file that declares the class that is sought is parsed only if `isWanted`. */
  constructor(
    private readonly files: Files,
    private readonly isWanted: (file: string) => boolean = () => true,
  ) {}

  /** The declaration that an identifier stands for. Undefined for a package's, and for any other node. */
  of(name: TS.Node, hops = 0): TS.Node | undefined {
    const declaration = localDeclarationOf(name);
    if (!declaration || !isImportBinding(declaration)) return declaration;
    const { specifier, imported } = importOf(declaration);
    return this.#exported(specifier, declaration, imported, hops);
  }

  #exported(specifier: string, from: TS.Node, name: string, hops: number): TS.Node | undefined {
    const { files } = this;
    const file = hops < MAX_HOPS && files.resolve(specifier, from.getSourceFile().fileName);
    if (!file || !files.mayExport(file, name)) return undefined;
    if (!this.isWanted(file) && files.read(file)?.includes(`class ${name} `)) return undefined;
    const { source } = files.parse(file);
    if (!source) return undefined;
    const own = declarationsOf(source).get(name);
    if (own && !isImportBinding(own)) return own;
    for (const statement of source.statements) {
      const found = this.#passedOn(statement, name, hops + 1);
      if (found) return found;
    }
    return undefined;
  }

  #passedOn(statement: TS.Statement, name: string, hops: number): TS.Node | undefined {
    if (name === 'default' && hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) return statement;
    if (name === 'default' && ts.isExportAssignment(statement)) return this.of(unwrap(statement.expression), hops);
    if (!ts.isExportDeclaration(statement)) return undefined;
    const { exportClause, moduleSpecifier } = statement;
    const specifier = moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
    if (!exportClause) return this.#exported(specifier ?? '', statement, name, hops);
    const element = ts.isNamedExports(exportClause) && exportClause.elements.find((one) => one.name.text === name);
    if (!element) return undefined;
    const original = element.propertyName ?? element.name;
    return specifier ? this.#exported(specifier, statement, original.text, hops) : this.of(original, hops);
  }
}

function localDeclarationOf(name: TS.Node): TS.Node | undefined {
  if (!ts.isIdentifier(name)) return undefined;
  const scope = ts.findAncestor(name, (outer) => declarationsOf(outer).has(name.text));
  return scope && declarationsOf(scope).get(name.text);
}
