/** Makes a job of each gap: the question that it leaves open, and what closes it. */
import { isSource } from '../source/file-kinds.js';
import type { Gap } from '../source/place.js';
import type { OpenGap } from './report.js';

type Advice = Pick<OpenGap, 'verdict' | 'remedy'>;

function bySetting(setting: string | undefined, name: string): Advice | undefined {
  const advice: Record<string, Advice> = {
    registrars: {
      verdict: 'handled',
      remedy: 'Name the function that takes the listener in the "registrars" setting.',
    },
    intakeStops: {
      verdict: 'stopped',
      remedy: `If it only stops the intake, add ${name} to the "intakeStops" setting. If it waits for the work too, say so with a \`drain-disable-next-line gap\` comment.`,
    },
    boundingWrappers: {
      verdict: 'bounded',
      remedy: `Arm a watchdog or, if it limits the wait, add ${name} to the "boundingWrappers" setting.`,
    },
    exitFunctions: { verdict: 'bounded', remedy: `If it exits, add ${name} to the "exitFunctions" setting.` },
    grace: { verdict: 'grace', remedy: 'State the grace period in the "grace" setting.' },
    deployments: { verdict: 'grace', remedy: 'Tie this file to its entry file in the "deployments" setting.' },
  };
  return advice[setting ?? ''];
}

function byKind({ file, unchecked }: Gap): Advice {
  if (unchecked) return { verdict: 'all', remedy: 'Mend it, or leave it out with an "ignore" pattern.' };
  if (!isSource(file))
    return { verdict: 'grace', remedy: 'Mend the file, or state the grace period in the "grace" setting.' };
  return {
    verdict: 'drained',
    remedy: 'Check this with a real signal, and then accept it with a `drain-disable-next-line gap` comment.',
  };
}

export function asJob(gap: Gap, services: readonly string[]): OpenGap {
  const { verdict, remedy } = bySetting(gap.setting, gap.callee ? `"${gap.callee}"` : 'its name') ?? byKind(gap);
  const canWait = isSource(gap.file) && !gap.unchecked && !gap.remedy && !gap.setting && gap.verdict !== 'handled';
  return { canWait, ...gap, verdict: gap.verdict ?? verdict, remedy: gap.remedy ?? remedy, services };
}
