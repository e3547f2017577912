/** Pools and clients of the project's own writing. */
import { suggests } from '../../guesses/suggests.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Holder } from '../../interpreter/values.js';
import { ts } from '../../source/compiler.js';
import { setOf } from '../../source/sets.js';
import type { Site } from '../../source/site.js';
import { lastName } from '../../source/syntax.js';
import type { Intake, Resource } from '../../timeline/timeline.js';
import type { Run } from '../run.js';

const CLOSING = setOf('close end quit disconnect destroy dispose release');

/** By run, the project's own pools and clients that it has closed, and the flag by which each remembers that. */
const closedByFlag = new WeakMap<Run, Map<Holder, { readonly name: string; readonly resource: Resource }>>();

/** A call such as `pool.end()` has changed a field: that closes a pool or client of the project's own writing. */
export function noteClosedByFlag(machine: Machine, run: Run, holder: Holder, name: string): void {
  const site = machine.context.site as Site | undefined;
  const callee = site && ts.isCallExpression(site.node) && site.node.expression;
  if (!callee || !ts.isPropertyAccessExpression(callee) || holder.born > run.born) return;
  if (!CLOSING.has(callee.name.text) || !suggests('resource', lastName(callee.expression))) return;
  const closed = closedByFlag.get(run) ?? new Map<Holder, { name: string; resource: Resource }>();
  closedByFlag.set(run, closed);
  if (closed.has(holder)) return;
  const resource = { site, users: new Set<Intake>(), isProjects: true };
  closed.set(holder, { name, resource });
  run.note({ kind: 'close', resource });
}

/** Work has read a field. If it is the one that marks a resource as closed, the work has tried to use that resource. */
export function noteUse(machine: Machine, holder: Holder, name: string): void {
  const { run, context } = machine;
  const closed = run && closedByFlag.get(run)?.get(holder);
  if (closed?.name === name && context.notes.job) closed.resource.users.add(context.notes.job.intake);
}
