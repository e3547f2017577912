import path from 'node:path';
import { withGraceThatCounts, type Deployment } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { formatDuration } from '../timeline/messages.js';
import type { GraceSource } from '../timeline/shutdown.js';

/** What a grace period is worked out from, besides the deployments that it is for. */
export interface Circumstances {
  /** Every deployment of the program. */
  readonly all: readonly Deployment[];
  readonly settings: Settings;
  readonly root: string;
  /** The longest that another program takes to stop. */
  readonly timeOf: (entry: string) => number;
}

function sourceOf(deployment: Deployment, { all, root, timeOf }: Circumstances): GraceSource {
  const { turn, environment } = deployment;
  const spent = (turn?.after ?? [])
    .map((group) => Math.max(0, ...group.map(({ entry, limitMs }) => Math.min(timeOf(entry), limitMs))))
    .reduce((total, ms) => total + ms, 0);
  const isShared = turn && spent > 0 && turn.shared.ms - spent < deployment.grace!.ms;
  const { ms, platform, at, isDefault, preStopMs } = isShared ? turn.shared : deployment.grace!;
  const file = path.posix.relative(root, at.file);
  const clauses = [
    isDefault
      ? `${platform}${platform.endsWith('s') ? "'" : "'s"} default for ${file}:${at.line}`
      : `set at ${file}:${at.line}`,
    environment && environment !== file && `in the environment ${environment}`,
    preStopMs && `less ${formatDuration(preStopMs)} of preStop`,
    isShared && `less ${formatDuration(spent)} for the programs that are stopped first`,
  ];
  const isStated =
    !isShared && all.every(({ grace, mayRunElsewhere }) => grace?.ms === ms && !grace.isDefault && !mayRunElsewhere);
  return { ms: isShared ? Math.max(0, ms - spent) : ms, at, isStated, source: clauses.filter(Boolean).join(', ') };
}

/** The grace period of a program under some of its deployments: the shortest that counts. A configured one wins. */
export function graceOf(deployments: readonly Deployment[], circumstances: Circumstances): GraceSource | undefined {
  const { all, settings } = circumstances;
  if (settings.graceMs !== undefined)
    return { ms: settings.graceMs, source: 'the `grace` setting', at: undefined, isStated: true };
  return withGraceThatCounts(all)
    .filter((deployment) => deployments.includes(deployment))
    .map((deployment) => sourceOf(deployment, circumstances))
    .sort((a, b) => a.ms - b.ms)[0];
}
