import type { Remedy } from '../rule.js';

/** By the rule's name. */
export const REMEDIES: Readonly<Record<string, Remedy>> = {};
