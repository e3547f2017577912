import path from 'node:path';
import { shortestGrace, type Deployment } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { formatDuration } from '../timeline/messages.js';
import type { GraceSource } from '../timeline/shutdown.js';

/** The grace period of a program that these deployments run. A configured one wins. */
export function graceOf(deployments: readonly Deployment[], settings: Settings, root: string): GraceSource | undefined {
  if (settings.graceMs !== undefined)
    return { ms: settings.graceMs, source: 'the `grace` setting', at: undefined, isStated: true };
  const grace = shortestGrace(deployments);
  if (!grace) return undefined;
  const { ms, platform, at, isDefault, preStopMs } = grace;
  const where = `${path.posix.relative(root, at.file)}:${at.line}`;
  const origin = isDefault
    ? `${platform}${platform.endsWith('s') ? "'" : "'s"} default for ${where}`
    : `set at ${where}`;
  const isStated = deployments.every((one) => one.grace?.ms === ms && !one.grace.isDefault);
  return { ms, at, isStated, source: preStopMs ? `${origin}, less ${formatDuration(preStopMs)} of preStop` : origin };
}
