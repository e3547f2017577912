import type { Deployment, Grace } from './deployment.js';
import type { GraceReading } from './workload.js';

export function isRead(grace: GraceReading): grace is Grace {
  return grace !== undefined && 'ms' in grace;
}

/** Many projects keep a Compose file beside their real deployment, so its unwritten default is a last resort. */
export function isLastResort(grace: Grace | undefined): boolean {
  return grace?.platform === 'Compose' && grace.isDefault;
}

/** Whether the platform is more than a way to run a container on one machine. */
export function isHosting({ platform }: { readonly platform: string }): boolean {
  return platform !== 'Compose' && platform !== 'Docker';
}

/** Of the deployments that run a service, those whose grace period counts. */
export function withGraceThatCounts(deployments: readonly Deployment[]): Deployment[] {
  const known = deployments.filter(({ grace }) => grace);
  const firm = known.filter(({ grace }) => !isLastResort(grace));
  return firm.length > 0 || deployments.some(isHosting) ? firm : known;
}
