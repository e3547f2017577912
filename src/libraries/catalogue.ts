import type { Library } from './library.js';
import { nodeHttp } from './node-http.js';
import { nodeNet } from './node-net.js';

export const CATALOGUE: readonly Library[] = [nodeHttp, nodeNet];
