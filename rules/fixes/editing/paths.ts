// Where a shutdown's events lie in the code.
import type { TS } from '../../../src/source/compiler.js';
import { nodesOf, type Site } from '../../../src/source/site.js';
import { contains } from '../../../src/source/syntax.js';
import type { Handler, Timeline } from '../../../src/timeline/timeline.js';

/** The calls from a handler's registration to a site, innermost first. */
export function pathOf(site: Site, { registrations }: Handler): TS.Node[] {
  const nodes = [...nodesOf(site)];
  const end = nodes.findIndex((node) => registrations.includes(node));
  return end < 0 ? nodes : nodes.slice(0, end);
}

export function passesThrough(site: Site, code: TS.Node): boolean {
  return [...nodesOf(site)].some((node) => contains(code, node));
}

/** Whether a run was seen to do anything in some code. */
export function isSeenIn({ events, waits }: Timeline, code: TS.Node): boolean {
  return [...events, ...waits.map(({ begin }) => begin)].some(({ site }) => passesThrough(site, code));
}

/** Whether a run has an event at this very call. */
export function hasEventAt({ events }: Timeline, call: TS.Node): boolean {
  return events.some(({ site }) => site.node === call);
}
