import type { Library, Step } from '../library.js';
import { CLOSES, onlyOnce, option, READS, text } from '../phrases.js';

const shutdown: Step[] = [{ stop: 'this' }, { emit: 'stopping' }];

const listen: Step = {
  onSignal: option('module.Runtime.kept:signals', text('SIGTERM SIGINT SIGQUIT')),
  handler: 'unasked',
  // It stops the worker in a microtask, so the project's own listener still finds it running.
  steps: [{ await: null }, ...shutdown],
};

const run: Step[] = [
  { start: 'this' },
  { until: 'this', event: text('stopping') },
  {
    within: { duration: 'made:0.shutdownForceTime' },
    steps: [{ drain: 'this' }],
    atDeadline: [{ fail: 'Timed out while waiting for worker to shutdown gracefully' }],
  },
];

export const temporal: Library = {
  name: '@temporalio/worker',
  category: 'consumer',
  packages: ['@temporalio/worker'],
  describes: '1.22.0',
  summary: 'Handles signals itself; the promise of `run()` is the drain, and only `shutdownForceTime` bounds it.',
  exports: {
    Worker: { object: 'WorkerClass' },
    NativeConnection: { object: 'NativeConnectionClass' },
    Runtime: { value: 'module.Runtime' },
  },
  kinds: {
    Module: { members: { Runtime: { object: 'Runtime' } } },
    Runtime: { members: { install: { keeps: { signals: 'arg:0.shutdownSignals' }, returns: 'unknown' } } },
    WorkerClass: { members: { create: { makes: 'Worker', form: 'promise', steps: [listen] } } },
    Worker: {
      role: 'puller',
      members: {
        run: { form: 'promise', steps: run },
        shutdown: onlyOnce({ steps: shutdown }, 'Not running'),
        getState: READS,
      },
    },
    NativeConnectionClass: { members: { connect: { makes: 'NativeConnection', form: 'promise' } } },
    NativeConnection: { role: 'resource', members: { close: CLOSES } },
  },
};
