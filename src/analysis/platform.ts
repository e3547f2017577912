/** What a program's deployments add to its rehearsal. */
import path from 'node:path';
import { isHosting, type Deployment } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { memoise, remember } from '../source/memoise.js';
import type { Gap } from '../source/place.js';
import { diesOfSecondSignal } from '../timeline/second-signal.js';
import type { Runs } from '../timeline/timeline.js';
import { isBounded, worstCaseOf } from '../timeline/worst-case.js';
import type { Process } from './process.js';

const preceded = memoise((runs: Runs) =>
  remember((hook: string): Runs => ({ ...runs, beforeSignal: hook ? { mayDrain: hook } : { drainsRequests: true } })),
);

/** The runs, with what every one of the deployments does about the work before it signals. */
export function asDeployed(runs: Runs, deployments: readonly Deployment[], root: string): Runs {
  const real = deployments.some(isHosting) ? deployments.filter(isHosting) : deployments;
  if (real.length === 0 || !real.every(({ drainsRequests, preStop }) => drainsRequests ?? preStop?.mayDrain))
    return runs;
  const at = real.find(({ drainsRequests }) => !drainsRequests)?.preStop?.at;
  return preceded(runs)(at ? `${path.posix.relative(root, at.file)}:${at.line}` : '');
}

/** What still routes requests to the program when one of these deployments sends it the signal of these runs. */
export function lateRouterOf(runs: Runs, deployments: readonly Deployment[], root: string): string | undefined {
  const router = deployments.find(
    ({ lateRouter, preStop, drainsRequests, signal }) =>
      lateRouter && signal === runs.signal && !preStop?.delaysSignal && !drainsRequests,
  )?.lateRouter;
  return (
    router && `the ${router.kind} \`${router.name}\` (${path.posix.relative(root, router.at.file)}:${router.at.line})`
  );
}

/** What a deployment leaves open about a program that has a handler. */
export function doubtsAbout({ doubts, signal, signalRepeat: repeat }: Deployment, runs: Runs): Gap[] {
  if (!repeat || repeat.isCertain || runs.signal !== signal || !diesOfSecondSignal(runs)) return [...doubts];
  const reason = `Whether a second signal ends this drain is unknown: unless /bin/sh is dash, under \`${repeat.command}\` ${repeat.cause}.`;
  return [...doubts, { ...repeat.at, reason, verdict: 'drained', remedy: repeat.remedy }];
}

/** The longest that a program takes to stop. A length that is unknown counts for nothing. */
export function stopTimeOf({ handlers }: Process, settings: Settings): number {
  const shutdowns = [...handlers].map(([handler, runs]) => ({
    handler,
    runs,
    settings,
    grace: undefined,
    condition: undefined,
  }));
  return Math.max(
    0,
    ...shutdowns.map((shutdown) => (isBounded(shutdown) ? (worstCaseOf(shutdown)?.ms ?? 0) : Infinity)),
  );
}
