import { labelOf, placeOf } from '../source/site.js';
import type { Shutdown } from '../timeline/shutdown.js';
import { verdictsOf } from '../timeline/verdicts.js';
import { isBounded, worstCaseOf } from '../timeline/worst-case.js';
import type { HandlerSummary } from './report.js';
import { storiesOf } from './explanations.js';

export function summarise(id: string, shutdown: Shutdown, entry: string): HandlerSummary {
  const { handler, grace } = shutdown;
  const stories = storiesOf(shutdown);
  return {
    id,
    entry,
    grace,
    stories,
    registrations: handler.registrations.map(placeOf).sort((first, second) => first.start - second.start),
    signals: [...handler.signals].sort(),
    worstCaseMs: worstCaseOf(shutdown)?.ms,
    bounded: isBounded(shutdown),
    intakes: verdictsOf(shutdown.runs).map(({ intake, stopped, drained, bounded }) => ({
      kind: intake.kind,
      label: labelOf(intake.site.node),
      at: placeOf(intake.site.node),
      stopped,
      drained,
      bounded,
    })),
    outcomes: { clean: stories.clean.outcome, stuck: stories.stuck.outcome },
  };
}
