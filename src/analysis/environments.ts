/** A program is rehearsed once for each set of variables that makes a difference to it. */
import path from 'node:path';
import { withGraceThatCounts, type Deployment } from '../deployments/index.js';
import { memoise } from '../source/memoise.js';
import type { Process } from './process.js';

type Values = Deployment['env'];

/** A path, an address or a key: deployments always differ in these, and no shutdown depends on them. */
const OPAQUE = /[a-z].*[./:@=]|[./:@=].*[a-z]{3}|^.{24}/i;

function isOpaque(values: Values, name: string): boolean {
  return values.has(name) && OPAQUE.test(values.get(name) ?? 'a secret.');
}

/** A deployment's variables, which remember those that the program asks for. */
export class Variables extends Map<string, string | undefined> {
  readonly #asked = new Set<string>();

  override get(name: string): string | undefined {
    this.#asked.add(name);
    return super.get(name);
  }

  /** Whether the program would have been given the same answers by other values. */
  fit(others: Values): boolean {
    return [...this.#asked].every(
      (name) =>
        (super.get(name) === others.get(name) && this.has(name) === others.has(name)) ||
        (isOpaque(this, name) && isOpaque(others, name)),
    );
  }
}

/** The deployments of a program, with the one that gives it the least time first. */
export function strictestFirst(deployments: readonly Deployment[]): Deployment[] {
  const counted = withGraceThatCounts(deployments).sort((a, b) => a.grace!.ms - b.grace!.ms);
  return [...new Set([...counted, ...deployments])];
}

const rerunsOf = memoise((process: Process): Process[] => [process]);

/** The program as a deployment runs it. */
export function runBy({ env }: Deployment, process: Process): Process {
  const known = rerunsOf(process);
  const found = known.find(({ variables }) => !(variables instanceof Variables) || variables.fit(env));
  if (!found) known.push(process.again({ env: new Variables(env) }));
  return found ?? known.at(-1)!;
}

/** Each distinct way in which the deployments run a program, with those that run it so. */
export function environmentsOf(process: Process, deployments: readonly Deployment[]): Map<Process, Deployment[]> {
  const groups = new Map<Process, Deployment[]>([[process, []]]);
  for (const deployment of deployments) {
    const run = runBy(deployment, process);
    groups.set(run, [...(groups.get(run) ?? []), deployment]);
  }
  return groups;
}

/** A clause that says whose variables a program has. */
export function variablesClause([deployment]: readonly Deployment[], root: string): string | undefined {
  if (!deployment) return undefined;
  const { environment, at } = deployment;
  return `it has the variables of ${environment ?? `${path.posix.relative(root, at.file)}:${at.line}`}`;
}
