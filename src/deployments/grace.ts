import type { Deployment, Grace } from './deployment.js';

/** Many projects keep a Compose file beside their real deployment, so its unwritten default is a last resort. */
export function isLastResort(grace: Grace | undefined): boolean {
  return grace?.platform === 'Compose' && grace.isDefault;
}

/** Whether the platform is more than a way to run a container on one machine. */
export function isHosting({ platform }: { readonly platform: string }): boolean {
  return platform !== 'Compose' && platform !== 'Docker';
}

/** The grace period that a service must fit into, given the deployments that run it. */
export function shortestGrace(deployments: readonly Deployment[]): Grace | undefined {
  const graces = deployments.flatMap(({ grace }) => grace ?? []);
  const firm = graces.filter((grace) => !isLastResort(grace));
  return (firm.length > 0 || deployments.some(isHosting) ? firm : graces).toSorted((a, b) => a.ms - b.ms)[0];
}
