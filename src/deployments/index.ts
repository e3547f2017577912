export type { Deployment, Deployments, Grace, SignalLoss } from './deployment.js';
