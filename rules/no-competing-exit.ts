import { suggests } from '../src/guesses/suggests.js';
import { ts } from '../src/source/compiler.js';
import { lastName } from '../src/source/syntax.js';
import { isPrompt } from '../src/timeline/bounds.js';
import { lossesOf } from '../src/timeline/losses.js';
import { drainsOf, eventsOf, exitOf, isWatchdogExit, listenerOf } from '../src/timeline/shutdown.js';
import type { Event, Handler, Moment, Timeline, Wait } from '../src/timeline/timeline.js';
import { quote, remarkOn, type Check, type Fault } from './rule.js';

function faultOf(event: Event, wait: Wait): Fault {
  const { site } = event;
  const data = { exit: quote(site), wait: quote(wait.begin.site, site), remark: remarkOn(event) };
  return { messageId: 'competes', data, site, wait, event };
}

function competingExitIn(timeline: Timeline, handler: Handler): Fault | undefined {
  const listener = listenerOf(timeline, handler);
  const event = listener?.handler === handler ? exitOf(timeline, listener) : undefined;
  if (!event || event.by === 'crash') return undefined;
  const drains = drainsOf(timeline);
  const wait = drains.find(({ begin, end, intake }) => {
    const isShared =
      intake && drains.some((own) => own.intake === intake && own.begin.listener === listener && own.isAwaited);
    if (
      begin.listener === listener ||
      (begin.listener?.handler === handler && !intake) ||
      end ||
      isShared ||
      intake?.isAuxiliary ||
      !isPrompt(event, begin)
    )
      return false;
    // A listener that does not wait for its own drain loses nothing by this exit.
    const ownExit = exitOf(timeline, begin.listener);
    return !ownExit || !isPrompt(ownExit, begin);
  });
  return wait && faultOf(event, wait);
}

/** A write that another listener would have finished, had the process lived. */
function cutWriteIn(clean: Timeline, handler: Handler): Fault | undefined {
  const event = exitOf(clean, listenerOf(clean, handler));
  if (!event || event.by === 'crash' || event.listener?.handler !== handler) return undefined;
  const sends = clean.waits.flatMap(({ kind, begin, end }) => {
    const { node } = begin.site;
    const stores = kind === 'call' && ts.isCallExpression(node) && suggests('storesData', lastName(node.expression));
    return stores && end?.how === 'finished' ? { ...begin, order: end.order } : [];
  });
  const writes = [...eventsOf(clean, 'write'), ...sends];
  const isRepeated = ({ site }: Moment): boolean =>
    writes.some((own) => own.listener === event.listener && own.site.node === site.node);
  const write = writes.find((one) => one.order > event.order && one.listener?.handler !== handler && !isRepeated(one));
  if (!write || isWatchdogExit(event)) return undefined;
  const { site } = event;
  const data = { exit: quote(site), write: quote(write.site, site), remark: remarkOn(event) };
  return { messageId: 'cutsWrite', data, site };
}

export const noCompetingExit: Check = {
  name: 'no-competing-exit',
  description: "Disallow one listener's exit while another listener is still draining or writing",
  preset: 'recommended',
  messages: {
    competes:
      '{{exit}} ends the process while another listener is still waiting for {{wait}}, so every deploy cuts in-flight work off. Let one listener own the exit.{{remark}}',
    cutsWrite:
      '{{exit}} ends the process before another listener has finished {{write}}, so at every deploy that data may be lost. Let one listener own the exit.{{remark}}',
  },

  inShutdown(shutdown) {
    const {
      handler,
      runs: { clean, stuckWork, stuckJobs, stuck },
    } = shutdown;
    const ofWork = lossesOf(shutdown, 'competing').map(({ event, cause }) => faultOf(event, cause.wait));
    const timelines = [
      stuckWork,
      ...(stuckJobs && stuckJobs.listeners.length > 1 ? [stuckJobs, ...stuck.values()] : []),
    ];
    const ofDrains = timelines.flatMap((timeline) => competingExitIn(timeline, handler) ?? []);
    const fault = ofDrains[0] ?? ofWork[0] ?? cutWriteIn(clean, handler);
    return fault ? [fault] : [];
  },
};
