import type { Checked, Problem, Row } from './result.js';
import { sortBy } from './sort.js';

const WORST_FIRST: readonly Row['verdict'][] = ['faulty', 'unknown', 'safe'];

function byService<Item extends { readonly services: readonly string[] }>(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const id of item.services) {
      if (!groups.has(id)) groups.set(id, []);
      groups.get(id)?.push(item);
    }
  return groups;
}

/** A baseline or a comment lets a run pass, but makes no service safe that loses work. */
export function rowsOf({ services, gaps: all, silencedGaps }: Checked, found: readonly Problem[]): Row[] {
  const problemsOf = byService(found.filter(({ suppression }) => suppression?.kind !== 'comment'));
  const [gapsOf, silencedOf] = [byService(all), byService(silencedGaps)];
  const rows = services.map((service): Row => {
    const [problems, gaps] = [problemsOf.get(service.id) ?? [], gapsOf.get(service.id) ?? []];
    const answers = service.intakes.flatMap(({ stopped, drained, bounded }) => [stopped, drained, bounded]);
    const isOpen = gaps.length > 0 || silencedOf.has(service.id) || answers.includes('unknown');
    const otherwise = isOpen ? 'unknown' : 'safe';
    return {
      ...service,
      problems,
      gaps,
      verdict: problems.length > 0 || answers.includes('no') ? 'faulty' : otherwise,
    };
  });
  return sortBy(rows, ({ verdict, entry, subcommand = '' }) => [WORST_FIRST.indexOf(verdict), entry, subcommand]);
}
