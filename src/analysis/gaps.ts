/** The gaps that a whole handler leaves. */
import { quote, type Service } from '../../rules/rule.js';
import { GUESSES } from '../guesses/table.js';
import { ts, type TS } from '../source/compiler.js';
import type { Gap, Line } from '../source/place.js';
import { placeOf } from '../source/site.js';
import { heldOpenOf } from '../timeline/streams.js';
import type { Runs } from '../timeline/timeline.js';
import { verdictsOf } from '../timeline/verdicts.js';

export function lineOf(node: TS.Node): Line {
  const { file, line } = placeOf(node);
  return { file, line };
}

export function unreached(target: TS.Node): Gap {
  const cause = ts.isMethodDeclaration(target)
    ? 'No signal is seen to run this hook'
    : 'Start-up could not be followed to this handler';
  return { ...lineOf(target), reason: `${cause}, so it was not checked.` };
}

/** The gap of a deployed service that is not seen to listen for its signal, and cannot be shown not to. */
export function unheard({
  deployment: { entry, signal },
  intakes,
  signals,
  mayListenUnseen,
}: Service): Gap | undefined {
  const takesWork = intakes.some(({ kind }) => kind === 'server' || kind === 'puller' || kind === 'loop');
  if (!signal || !takesWork || signals.has(signal) || !mayListenUnseen) return undefined;
  const reason = `This service is not seen to listen for ${signal}, but code that was not followed may add a listener.`;
  return { file: entry, line: 1, reason };
}

/** One program that cannot be rehearsed must not hide the findings of the others. */
export function guarded<Result>(at: Line, gaps: Gap[], act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    const cause = (error as Error).stack?.split('\n', 2).join('');
    gaps.push({
      ...at,
      unchecked: true,
      reason: `This code was not checked, because of a fault in the engine: ${cause}`,
    });
    return undefined;
  }
}

/** The gap of a handler whose runs went past a limit, if they did. */
export function cutShort(target: TS.Node, { clean, stuckWork, stuck }: Runs): Gap[] {
  if ([clean, stuckWork, ...stuck.values()].every(({ isComplete }) => isComplete)) return [];
  const reason = 'This handler was not checked in full: its shutdown takes more steps than the limit.';
  return [{ ...lineOf(target), unchecked: true, reason }];
}

function openStreams(runs: Runs): Gap[] {
  return heldOpenOf(runs).flatMap(({ stream, guess }) =>
    guess
      ? {
          ...lineOf(guess.node),
          reason: `${quote(guess)} ${GUESSES.client.gap}, so whether those of ${quote(stream, guess)} are ended is unknown.`,
        }
      : [],
  );
}

/** A gap for each verdict that is unknown. */
export function openVerdicts(runs: Runs): Gap[] {
  const ofIntakes = verdictsOf(runs).flatMap(({ intake, doubts }) =>
    doubts.map(({ site, cause, question, setting }): Gap => {
      const subject = site === intake.site ? 'it' : quote(intake.site, site);
      const reason = `${quote(site)} ${cause}, so whether ${subject} is ${question} is unknown.`;
      return { ...lineOf(site.node), reason, ...(setting && { setting }) };
    }),
  );
  return [...ofIntakes, ...openStreams(runs)];
}
