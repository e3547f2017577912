import type { Deployment, Grace } from './deployment.js';

/** The grace period that a service must fit into, given the deployments that run it. */
export function shortestGrace(deployments: readonly Deployment[]): Grace | undefined {
  // Many projects keep a Compose file beside their real deployment, so its unwritten default is a last resort.
  const deployedElsewhere = deployments.some(({ platform }) => platform !== 'Compose' && platform !== 'Docker');
  const graces = deployments.flatMap(({ grace }) => grace ?? []);
  const others = graces.filter((grace) => !(grace.platform === 'Compose' && grace.isDefault));
  return (deployedElsewhere || others.length > 0 ? others : graces).toSorted((a, b) => a.ms - b.ms)[0];
}
