/** The general cure: stops each intake that goes on, and waits for all the work that the exit would cut. */
import type { TS } from '../../src/source/compiler.js';
import type { Site } from '../../src/source/site.js';
import { type Shutdown, eventsOf } from '../../src/timeline/shutdown.js';
import type { Intake } from '../../src/timeline/timeline.js';
import { verdictsOf, type Verdict } from '../../src/timeline/verdicts.js';
import { startsOwnJobs, heldWorkOf } from '../../src/timeline/work.js';
import { type Fault, type Workspace, type Proposal, quote, type Remedy } from '../rule.js';
import { offerBounded } from './editing/bounding.js';
import { mayHoldStreams } from './editing/intakes.js';
import { offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import type { Code } from './editing/style.js';
import { makeAsync, mayFinishLater } from './editing/waiting.js';
import { type Place, missingAt, ownerOf, writeAt, firstPlace, waitingPlaces } from './steps/places.js';
import { stoppingOf } from './steps/stopping.js';
import { Tracker } from './steps/tracker.js';
import { type Handle, handleOf, laterTurnsOf, track, trackClose } from './steps/tracking.js';

/** What a service's verdicts call for. */
interface Needs {
  /** To be stopped and, if a library holds its work, drained. */
  readonly intakes: readonly Intake[];
  /** The waits of the work that no library holds. */
  readonly work: readonly Site[];
  /** A server's `close` that gives no promise. A second one would make it fail. */
  readonly closing?: TS.Node;
}

function needsOf({ runs }: Shutdown, fault: Fault): Needs {
  const verdicts = verdictsOf(runs);
  const isCut = ({ intake, losses }: Verdict): boolean =>
    losses.some(({ unfinished }) => !unfinished.isBackground) && !startsOwnJobs(intake);
  const isLeftOn = ({ intake, losses }: Verdict): boolean =>
    losses.length > 0 && runs.clean.liveIntakes.includes(intake);
  const unstopped = verdicts
    .filter((one) => one.stopped === 'no' || isCut(one) || isLeftOn(one))
    .map(({ intake }) => intake);
  const intakes = [
    ...new Set([
      ...unstopped,
      ...(fault.wait?.feeders ?? []),
      ...(fault.messageId === 'tooSoon' && fault.wait?.intake ? [fault.wait.intake] : []),
    ]),
  ];
  const lost = verdicts.flatMap(({ intake, losses }) =>
    losses.flatMap(({ unfinished }) => ((unfinished.isBackground || startsOwnJobs(intake)) && unfinished.at) || []),
  );
  // Work that needs what is closed is not lost to the exit, but has to be waited for all the same.
  const robbed = heldWorkOf(runs).flatMap(
    ({ at, late }) => (fault.messageId === 'underWork' && eventsOf(late, 'robbed').length > 0 && at) || [],
  );
  return { intakes, work: [...lost, ...robbed] };
}

/** A drain that was begun and let go is work like any other. */
function withBegun(needs: Needs, { wait, messageId }: Fault): Needs {
  if (!wait || !['drain', 'close', 'stillRunning'].includes(messageId)) return needs;
  const { site } = wait.begin;
  const intakes = needs.intakes.filter((one) => one !== wait.intake);
  if (!wait.needsCallback) return { intakes, work: [...needs.work, site] };
  return wait.intake?.stopsByCallback ? { ...needs, intakes, closing: site.node } : needs;
}

/** One that lies within another that is tracked as it is may be there for work that is let go, so both stay. */
function handlesOf(work: readonly Site[]): Handle[] {
  const handles = [...work.flatMap((site) => handleOf(site) ?? []), ...work.flatMap(laterTurnsOf)];
  const byNode = new Map(handles.map((handle) => [handle.node, handle]));
  return [...byNode.values()];
}

function awaiting(promises: readonly string[]): Code {
  if (promises.length <= 1) return promises.map((promise) => `await ${promise};`);
  return ['await Promise.all([', promises.map((promise) => `${promise},`), ']);'];
}

function planAt(
  first: Place,
  at: Place,
  needs: Needs,
  fault: Fault,
  shutdown: Shutdown,
  files: Workspace,
): Proposal | undefined {
  const tracker = new Tracker(at.anchor.getSourceFile(), files);
  // One edit to the code of several intakes stops them all.
  const intakes = [...new Map(needs.intakes.map((intake) => [intake.site.node, intake])).values()];
  const stoppings = intakes.map((intake) => stoppingOf(intake, first.anchor, at.anchor, tracker));
  const tracked = [
    ...handlesOf(needs.work).map((handle) => track(handle, tracker)),
    ...(needs.closing ? [trackClose(needs.closing, tracker)] : []),
  ];
  const stops = missingAt(first, [...new Set(stoppings.flatMap(({ statement }) => statement ?? []))]);
  const waits = [
    ...awaiting(stoppings.flatMap(({ promise }) => promise ?? [])),
    ...(tracker.tracksWork ? [`await ${tracker.use('drainWork', at.anchor)}();`] : []),
  ];
  if (stoppings.length + waits.length === 0) return undefined;
  const owner = ownerOf(at);
  const isOnePlace =
    first.anchor === at.anchor || (ownerOf(first) === owner && first.anchor.pos > at.anchor.pos && !at.isAtEnd);
  const parts = [
    ...tracker.parts(),
    { near: at.anchor, edits: waits.length > 0 && owner ? makeAsync(owner) : [] },
    ...(isOnePlace ? [writeAt(at, [...stops, ...waits])] : [writeAt(first, stops), writeAt(at, waits)]),
    ...stoppings.flatMap((stopping) => stopping.parts),
    ...tracked,
  ];
  const names = intakes.map(({ site }) => quote(site)).join(', ');
  const messageId = (waits.length === 0 && 'stopIntake') || (names ? 'drainIntake' : 'track');
  const message = { messageId, data: { intakes: names } };
  const proposal =
    waits.length > 0
      ? offerBounded(parts, fault.site, shutdown, message, (near) => tracker.countAt(near))
      : offer(parts, messageId, message.data);
  const isPlain =
    (waits.length === 0 || mayFinishLater(owner, shutdown.handler)) && !needs.intakes.some(mayHoldStreams);
  const isComplete = needs.work.every((site) => handleOf(site)) && !isShared(at.anchor, shutdown.handler);
  return isPlain && isComplete ? proposal : tentative(proposal);
}

export const drainEverything: Remedy = {
  isForAll: true,
  messages: {
    stopIntake: 'Stop {{intakes}} when the shutdown begins.',
    drainIntake: 'Stop {{intakes}}, and wait for the work in flight before the exit{{limit}}.',
    track: 'Track the work that nothing waits for, and wait for it before the exit{{limit}}.',
  },

  *propose(fault, shutdown, files) {
    const first = firstPlace(shutdown);
    if (['cancels', 'cuts', 'skips', 'timedOut', 'failed'].includes(fault.messageId)) return;
    const needs = needsOf(shutdown, fault);
    const begun = withBegun(needs, fault);
    const plans = begun.closing ? [begun, needs] : [begun];
    const isSure = !['tooSoon', 'stillRunning', 'backlog', 'retry'].includes(fault.messageId);
    // A wait for all the work would surprise the reader of a helper in another file.
    const homes = [first?.anchor, fault.site.node].map((node) => node?.getSourceFile());
    const isAway = ({ anchor }: Place): number => Number(!homes.includes(anchor.getSourceFile()));
    for (const plan of plans) {
      const places = waitingPlaces(shutdown, plan.work.length > 0 || !!plan.closing);
      for (const at of places.toSorted((one, other) => isAway(one) - isAway(other))) {
        const proposal = planAt(first ?? at, at, plan, fault, shutdown, files);
        yield at === places[0] && isSure ? proposal : tentative(proposal);
      }
    }
  },
};
