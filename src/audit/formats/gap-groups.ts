import type { OpenGap } from '../../analysis/report.js';
import { count } from './phrases.js';
import type { View } from './view.js';

const MAX_LISTED = 3;

/** Gaps that leave the same question open, and that one kind of edit closes. */
export interface GapGroup {
  readonly first: OpenGap;
  readonly listed: readonly OpenGap[];
  /** What closes the listed ones, and how many more there are. */
  readonly closing: string;
}

function remedyFor(gaps: readonly OpenGap[]): string {
  const [{ remedy, callee }] = gaps as [OpenGap];
  const names = [...new Set(gaps.flatMap((gap) => (gap.callee ? `"${gap.callee}"` : [])))];
  return callee ? remedy.replace(`"${callee}"`, () => names.join(' or ')) : remedy;
}

export function groupsOf(gaps: readonly OpenGap[], { showGaps }: View): GapGroup[] {
  const groups = new Map<string, OpenGap[]>();
  for (const gap of gaps) {
    const key = [gap.verdict, gap.failsRun, gap.callee ? gap.setting : gap.remedy].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(gap);
  }
  return [...groups.values()].map((all) => {
    const first = all[0] as OpenGap;
    const listed = showGaps || first.unchecked ? all : all.slice(0, MAX_LISTED);
    const rest = all.length - listed.length;
    const more = rest > 0 ? ` --show-gaps lists ${count(rest, 'more gap')} of this kind.` : '';
    return { first, listed, closing: remedyFor(listed) + more };
  });
}
