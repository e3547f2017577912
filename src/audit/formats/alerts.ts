// Code hosts show nothing of a report but its problems, so a gap that must be seen has to be one.
import type { AuditResult, Problem } from '../result.js';
import { describeGap } from './phrases.js';
import { gapsToShow, type View } from './view.js';

/** The rule that a gap is filed under. */
export const GAP_RULE = { name: 'gap', description: 'Something that the audit could not check' };

/** The problems, and then each gap that is to be shown, as a warning at the start of its line. */
export function alertsOf({ problems, gaps }: AuditResult, view: View): Problem[] {
  const repeats = new Map<string, number>();
  const warnings = gapsToShow(gaps, view).map((gap): Problem => {
    const { file, line, reason } = gap;
    const key = `${file}\n${reason}`;
    const occurrence = repeats.get(key) ?? 0;
    repeats.set(key, occurrence + 1);
    return {
      rule: GAP_RULE.name,
      severity: 'warn',
      message: describeGap(gap),
      place: { file, line, column: 1, endLine: line, endColumn: 1, start: 0, end: 0 },
      code: reason,
      occurrence,
      messageId: GAP_RULE.name,
      data: {},
      source: '',
      handler: undefined,
      handlers: [],
      services: gap.services,
      trace: [],
      fix: undefined,
      suggestions: [],
    };
  });
  return [...problems, ...warnings];
}
