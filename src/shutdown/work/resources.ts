/** Pools and clients of the project's own writing. */
import { suggests } from '../../guesses/suggests.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing, type Abrupt } from '../../interpreter/outcome.js';
import { makeError, type Holder } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { setOf } from '../../source/sets.js';
import { labelOf, siteAt, type Site } from '../../source/site.js';
import { lastName } from '../../source/syntax.js';
import type { Resource } from '../../timeline/timeline.js';
import type { Run } from '../run.js';

const CLOSING = setOf('close end quit disconnect destroy dispose release');

interface Closed {
  /** The field that says so. */
  readonly name: string;
  readonly resource: Resource;
  /** It is named as something that work depends on, and not as the worker whose flag stops the work. */
  readonly isStore: boolean;
  /** The call's name says that it closes. Any other may as well tell the work to stop. */
  readonly isClosing: boolean;
  /** The held work has read the field. */
  isMet?: boolean;
}

/** By run, the project's own pools and clients that it has closed, and the flag by which each remembers that. */
const closedByFlag = new WeakMap<Run, Map<Holder, Closed>>();

/** A call such as `pool.end()` has changed a field: that closes a pool or client of the project's own writing. */
export function noteClosedByFlag(machine: Machine, run: Run, holder: Holder, name: string): void {
  const site = machine.context.site as Site | undefined;
  const callee = site && ts.isCallExpression(site.node) && site.node.expression;
  if (!callee || !ts.isPropertyAccessExpression(callee) || holder.born > run.born) return;
  if (!machine.jobs.piece) return;
  const closed = closedByFlag.get(run) ?? new Map<Holder, Closed>();
  closedByFlag.set(run, closed);
  const isClosing = CLOSING.has(callee.name.text);
  if (closed.get(holder)?.isClosing || (closed.has(holder) && !isClosing)) return;
  const resource = { site, isProjects: true };
  closed.set(holder, { name, resource, isClosing, isStore: suggests('resource', lastName(callee.expression)) });
  if (isClosing) run.note({ kind: 'close', resource });
}

/** Work has read a field. If it is the one that marks a resource as closed, the work has tried to use that resource. */
export function noteUse(machine: Machine, holder: Holder, name: string): void {
  const { run, jobs } = machine;
  const closed = run && closedByFlag.get(run)?.get(holder);
  if (closed?.name !== name) return;
  if (!closed.isClosing) {
    closed.isMet ||= jobs.runningPiece !== undefined;
    return;
  }
  if (jobs.runningPiece) run?.note({ kind: 'robbed', resource: closed.resource });
  // A new job that finds its resource closed has started all the same.
  const activity = run?.activityOf(machine.notes.job);
  if (activity && closed.isStore) activity.didWork = true;
}

/** The held work has thrown, which it does not when no signal comes. A flag that it read may have been meant to do that, or not. */
export function noteThrowAtFlag(machine: Machine): void {
  const flags = [...(closedByFlag.get(machine.run as Run)?.values() ?? [])];
  const node = flags.find(({ isMet }) => isMet)?.resource.site.node;
  if (node && !machine.run?.events.some(({ kind }) => kind === 'robbed' || kind === 'cancel'))
    machine.gap(
      node,
      `\`${labelOf(node)}\` makes work in flight throw. Whether it cancels that work on purpose, or closes what the work needs, is unknown.`,
    );
}

/** By run, the objects that the shutdown has dropped, each under the name that held it. */
const dropped = new WeakMap<Run, Map<string, Resource>>();

/** `client = null` takes an object from the work that still needs it, as closing it would. */
export function noteDropped(machine: Machine, run: Run, name: string, assignment: TS.Node): void {
  if (!machine.jobs.piece) return;
  const resource = { site: siteAt(assignment, machine.context.site), isProjects: true };
  run.note({ kind: 'close', resource }, resource.site);
  dropped.set(run, (dropped.get(run) ?? new Map<string, Resource>()).set(name, resource));
}

/** The error of held work that reads a member of such an object. */
export function useOfDropped({ run, jobs }: Machine, access: TS.Node): Abrupt | undefined {
  const name = lastName((access as TS.PropertyAccessExpression).expression);
  const resource = run && jobs.runningPiece && run.emptyRead === name ? dropped.get(run)?.get(name) : undefined;
  if (!resource) return undefined;
  run?.note({ kind: 'robbed', resource });
  jobs.runningPiece?.noteThrow();
  return throwing(makeError('Cannot read properties of null', 'TypeError'));
}
