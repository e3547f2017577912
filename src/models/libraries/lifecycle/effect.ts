import type { Library, Members } from '../library.js';
import { each, TERM_AND_INT } from '../phrases.js';

const UNSEEN = "`runMain()` runs the program's finalizers on the signal, and effects are not followed.";

const members: Members = {
  runMain: {
    steps: [{ onSignal: TERM_AND_INT, handler: 'unasked', steps: [{ unseen: UNSEEN }, { exit: 'unknown' }] }],
  },
};

export const effect: Library = {
  name: 'Effect',
  category: 'lifecycle',
  packages: [
    '@effect/platform-node',
    '@effect/platform-node/NodeRuntime',
    '@effect/platform-bun',
    '@effect/platform-bun/BunRuntime',
  ],
  describes: 'platform-node-shared 4.0.6',
  summary: '`runMain()` interrupts the program on the signal and exits. What its finalizers do is a gap.',
  exports: { ...members, ...each(['NodeRuntime', 'BunRuntime'], { object: 'NodeRuntime' }) },
  kinds: { NodeRuntime: { members } },
};
