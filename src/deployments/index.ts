import type { Settings } from '../settings/settings.js';
import type { Repository } from '../source/repository.js';
import type { Deployments } from './deployment.js';

export type { Deployment, Deployments, Grace, SignalLoss } from './deployment.js';
export { shortestGrace } from './grace.js';

/** Not written yet: the readers follow. */
export function readDeployments(_repository: Repository, _settings: Settings): Deployments {
  return { all: [], gaps: [] };
}
