import type { Site } from '../source/site.js';

/** What the code that drives the interpreter wants to know of running code. It adds its fields by declaration merging. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Notes {}

/** On whose behalf code runs. Timers and promise reactions inherit it from the code that set them up. */
export interface Context {
  /** The innermost call, and those that led to it. */
  readonly site: Site | undefined;
  /** Set inside a library's own steps, and unset again in the project's functions that they call. */
  readonly inLibrary: boolean;
  /** Carried along, and never read here. */
  readonly notes: Notes;
}

/** A copy of the context in which `site` is the innermost call. */
export function at(context: Context, site: Site | undefined, inLibrary = context.inLibrary): Context {
  return { site, inLibrary, notes: context.notes };
}
