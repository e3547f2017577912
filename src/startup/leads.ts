import { LEADS } from '../shutdown/program.js';
import { ts, type TS } from '../source/compiler.js';
import { contains, descendants, enclosingFunction, lastName } from '../source/syntax.js';
import { nameAround } from './callers.js';
import { startsIntake } from './effects.js';
import type { Plan } from './plan.js';
import type { Project } from './project.js';
import { findRegistries } from './registrations.js';

function fileOf(node: TS.Node): string {
  return node.getSourceFile().fileName;
}

/** Whether a loop's condition is one flag, as that of a loop that takes jobs is. */
function runsUntilTold({ expression }: TS.WhileStatement): boolean {
  return /^!?(this\.#?)?\w+$/.test(expression.getText()) && expression.kind !== ts.SyntaxKind.TrueKeyword;
}

/** The code of one program that leads to its handlers: each registration, the calls of its function, and theirs. */
export class Leads {
  readonly #toTarget: readonly TS.Node[];
  readonly #all: readonly TS.Node[];
  readonly #files: ReadonlySet<string>;
  /** The files that import one whose mere loading leads to a handler. */
  readonly #importers: readonly ReadonlyMap<string, number>[];
  readonly #targetImporters: ReadonlyMap<string, number>;

  /** `calls` are the registering calls in the files that the entry imports. */
  constructor(
    private readonly project: Project,
    private readonly plan: Plan,
    calls: readonly TS.Node[],
  ) {
    const { entry, target, folder } = plan;
    const importersOf = (file: string): ReadonlyMap<string, number> => project.importers.ancestorsOf(file, folder);
    const sought = target && !ts.isMethodDeclaration(target) ? [target] : [];
    const registries = [...new Set([...calls, ...sought].map((call) => call.getSourceFile()))].flatMap(findRegistries);
    this.#toTarget = sought.flatMap((call) => [
      ...project.callersOf(call, folder),
      ...project.callersOf(call, folder, entry),
    ]);
    this.#all = [
      ...this.#toTarget,
      ...[...calls, ...registries].flatMap((call) => project.callersOf(call, project.packageOf(entry))),
    ];
    this.#files = new Set(this.#all.map(fileOf));
    const runOnLoad = new Set(this.#all.filter((lead) => !nameAround(lead)).map(fileOf));
    this.#importers = [...runOnLoad].map(importersOf);
    this.#targetImporters = target ? importersOf(fileOf(target)) : new Map();
  }

  passThrough(file: string): boolean {
    return this.#files.has(file) || this.#importers.some((importers) => importers.has(file));
  }

  areIn(node: TS.Node): boolean {
    return this.#all.some((lead) => contains(node, lead));
  }

  leadOf(node: TS.Node): number {
    if (this.#toTarget.some((lead) => contains(node, lead)) || this.#importsTarget(node)) return LEADS.toTarget;
    const isEntry = ts.isSourceFile(node) && node.fileName === this.plan.entry;
    return isEntry || this.areIn(node) ? LEADS.toHandler : LEADS.nowhere;
  }

  /** Whether the code after an `await`, or in a `then`, goes on to start intake, register a handler or take jobs. */
  followAwait(node: TS.Node): boolean {
    const source = node.getSourceFile();
    const owner = enclosingFunction(node) ?? source;
    const rest = ts.isCallExpression(node) && lastName(node.expression) === 'then' ? node.arguments.pos : node.end;
    const loop = ts.findAncestor(node, (outer) => (outer === owner ? 'quit' : ts.isWhileStatement(outer)));
    if (loop && (this.#files.has(source.fileName) || runsUntilTold(loop as TS.WhileStatement))) return true;
    return (
      this.#all.some((lead) => lead.pos >= rest && contains(owner, lead)) ||
      startsIntake(source.text.slice(rest, owner.end)) ||
      // An entry file may load its server only once the migrations have run.
      (source.fileName === this.plan.entry && source.text.slice(rest, owner.end).includes('import('))
    );
  }

  /** Whether the code has a `require` or `import()` that loads the target's file. */
  #importsTarget(node: TS.Node): boolean {
    const from = fileOf(node);
    if (ts.isSourceFile(node) || !this.#targetImporters.has(from) || !/\b(import|require)\b/.test(node.getText()))
      return false;
    const specifiers = descendants(node)
      .filter(ts.isStringLiteralLike)
      .filter(({ parent }) => ts.isCallExpression(parent));
    return specifiers.some(({ text }) => this.#targetImporters.has(this.project.resolver.resolve(text, from) ?? ''));
  }
}
