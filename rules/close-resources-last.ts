import { isOnlyUseOfField } from '../src/source/uses.js';
import { isPrompt } from '../src/timeline/bounds.js';
import { drainsOf, eventsOf, type Shutdown } from '../src/timeline/shutdown.js';
import type { EventOf, Runs, Timeline, Wait } from '../src/timeline/timeline.js';
import { endOf } from '../src/timeline/verdicts.js';
import { firstFault, quote, type Check, type Fault } from './rule.js';

/** Work that is out of sight is taken to use the resource. After a drain only requests still are: they use nearly everything. */
function mayUseUnseen({ intake }: Wait, close: EventOf<'close'>, clean: Timeline): boolean {
  if (intake?.isAuxiliary || intake?.isWorkSeen || isOnlyUseOfField(close.site.node)) return false;
  return (
    intake?.kind === 'server' ||
    !drainsOf(clean).some(
      ({ begin, end, intake: drained }) =>
        begin.listener === close.listener && !drained?.isAuxiliary && end !== undefined && end.order < close.order,
    )
  );
}

/** The closes that work which was followed ran into. Work that the exit would have cut anyway is another rule's. */
function robberiesOf({ handler, runs }: Shutdown): Fault[] {
  return runs.accounts.flatMap(({ intake, held, setAsideAs }) =>
    (setAsideAs ? [] : held).flatMap(({ late }) =>
      eventsOf(late, 'robbed').flatMap(({ resource, order }) => {
        const event = eventsOf(late, 'close', handler).find((close) => close.resource === resource);
        if (!event || order > (endOf(late)?.order ?? Infinity)) return [];
        const pending = drainsOf(late).filter(({ end }) => !end || end.order > event.order);
        const wait =
          pending.find((drain) => drain.intake === intake) ?? pending.find((drain) => !drain.intake?.isAuxiliary);
        if (wait) return tooSoon(event, wait);
        const { site } = event;
        const isLeftToEnd = !endOf(late) || endOf(late)?.by === 'empty-loop';
        const data = { close: quote(site), intake: quote(intake.site, site) };
        return isLeftToEnd ? { messageId: 'underWork', data, site, event, intake } : [];
      }),
    ),
  );
}

function isFrameworks({ begin: { handler } }: Wait): boolean {
  return !handler || handler.runsHooks === true;
}

function comesTooSoon(close: EventOf<'close'>, drain: Wait, { stuckWork }: Runs): boolean {
  if (drain.begin.listener !== close.listener || drain.isAtExit) return false;
  const { handler } = drain.begin;
  // Where no module is seen to list a hook, its turn is unknown.
  const isInOrder = handler?.isInOrder && close.handler?.isInOrder;
  if (handler && handler !== close.handler && handler !== close.listener?.handler && !isInOrder) return false;
  if (drain.begin.order > close.order) return true;
  // Some other wait may cover the same work: then the close does not come while that work is stuck.
  const stuck = stuckWork.waits.find(({ key }) => key === drain.key);
  return (
    stuck !== undefined &&
    (!stuck.end || (stuck.end.how === 'cut' && !isPrompt(stuck.end, stuck.begin))) &&
    eventsOf(stuckWork, 'close').some((same) => same.site.node === close.site.node && isPrompt(same, stuck.begin))
  );
}

/** Whether a hook has waited for the requests, in a phase no later than the close, so that the framework finds none. */
function isDrainedByHook(close: EventOf<'close'>, drain: Wait, clean: Timeline): boolean {
  const isHooks = ({ begin, intake }: Wait): boolean =>
    !intake && begin.listener === close.listener && begin.handler !== close.handler && begin.tick <= close.tick;
  return isFrameworks(drain) && drainsOf(clean).some(isHooks);
}

function nameOf(drain: Wait, close: EventOf<'close'>): string {
  const { begin, intake } = drain;
  if (!isFrameworks(drain)) return quote(begin.site, close.site);
  return `the framework's drain of ${intake?.kind === 'puller' ? 'its workers' : 'the server'}`;
}

function tooSoon(event: EventOf<'close'>, wait: Wait): Fault {
  const data = { close: quote(event.site), wait: nameOf(wait, event) };
  return { messageId: 'tooSoon', data, site: event.site, wait, event };
}

export const closeResourcesLast: Check = {
  name: 'close-resources-last',
  description: 'Require pools and clients to be closed after the work that uses them has drained',
  preset: 'recommended',
  messages: {
    underWork:
      '{{close}} runs while work of {{intake}} may still be going on, so at each deploy that work fails when it next needs it. Track the work, and wait for it before the close.',
    tooSoon:
      '{{close}} runs before {{wait}} has finished, so at each deploy the work still in flight fails when it next needs it. Close it after the drain.',
  },

  inShutdown(shutdown) {
    const { handler, runs } = shutdown;
    const isAllSeen = runs.accounts.length > 0 && runs.accounts.every(({ intake }) => intake.isWorkSeen);
    const unseen = eventsOf(runs.clean, 'close', handler).flatMap((event) => {
      const isAtRisk = (drain: Wait): boolean =>
        (drain.intake !== undefined || !isAllSeen) &&
        comesTooSoon(event, drain, runs) &&
        mayUseUnseen(drain, event, runs.clean) &&
        !isDrainedByHook(event, drain, runs.clean);
      const wait = drainsOf(runs.clean).find(isAtRisk);
      return wait ? tooSoon(event, wait) : [];
    });
    return firstFault([...robberiesOf(shutdown), ...unseen]);
  },
};
