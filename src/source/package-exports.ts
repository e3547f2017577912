/** The files that a package.json offers for an import. */
import { stringsIn, tableOf } from './aliases.js';

/** The conditions that never hold in Node. */
const ELSEWHERE = /^(browser|deno|bun|worker|workerd|edge-light|react-native|react-server)$/;

/** A specifier's package, and the path within it, which is empty or starts with a slash. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  return [name, subpath];
}

function targetsIn(value: unknown): string[] {
  const holding = Object.entries(tableOf(value)).filter(([condition]) => !ELSEWHERE.test(condition));
  return stringsIn(typeof value === 'string' ? value : holding.map(([, targets]) => targets));
}

/** What `exports` makes of a subpath, likeliest first. As in Node, the pattern with the longest start wins. */
export function exportedTargets(exports: unknown, subpath: string): string[] {
  const wanted = `.${subpath}`;
  const entries = Object.entries(tableOf(exports));
  if (!entries.some(([key]) => key.startsWith('.'))) return subpath ? [] : targetsIn(exports);
  const byPattern = entries
    .toSorted(([first], [second]) => second.indexOf('*') - first.indexOf('*'))
    .flatMap(([key, targets]) => {
      const [head = '', tail] = key.split('*');
      if (tail === undefined || !wanted.startsWith(head) || !wanted.endsWith(tail)) return [];
      const matched = wanted.slice(head.length, wanted.length - tail.length);
      return targetsIn(targets).map((target) => target.split('*').join(matched));
    });
  return [...targetsIn(tableOf(exports)[wanted]), ...byPattern];
}
