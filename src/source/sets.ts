/** Exact names, written with spaces between. */
export function setOf(names: string): ReadonlySet<unknown> {
  return new Set(names.split(' '));
}
