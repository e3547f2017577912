import type { Call, Library, Step } from '../library.js';
import { onlyOnce, option, READS, text, unless } from '../phrases.js';

const shutdown: Step[] = [{ stop: 'this' }, { emit: 'stopping' }];

const listen: Step = {
  onSignal: option('module.Runtime.kept:signals', text('SIGTERM SIGINT SIGQUIT SIGUSR2')),
  once: true,
  handler: 'unasked',
  // It stops the worker in a microtask, so the project's own listener still finds it running.
  steps: [{ await: null }, ...shutdown],
};

const release: Step = { keeps: { holdsConnection: false } };

const run: Step[] = [
  { keeps: { holdsConnection: true } },
  { start: 'this' },
  { until: 'this', event: text('stopping') },
  {
    within: { duration: 'made:0.shutdownForceTime' },
    steps: [{ drain: 'this' }],
    atDeadline: [release, { fail: 'Timed out while waiting for worker to shutdown gracefully' }],
  },
  release,
];

/** The worker runs until the given work ends, or until it is shut down. */
const runUntil: Step[] = [
  {
    detach: [
      { if: { typeOf: 'arg:0', is: 'function' }, then: [{ call: 'arg:0' }], else: [{ await: 'arg:0' }] },
      { if: { truthy: 'signal' }, then: [unless({ stopped: 'this' }, shutdown)] },
    ],
  },
  ...run,
];

const create: Call = {
  makes: 'Worker',
  form: 'promise',
  steps: [{ call: 'arg:0.connection', method: '#lend', with: ['this'], waits: 'never' }, listen],
};

const refuseWhileHeld: Step = {
  forEach: 'kept:workers',
  steps: [
    {
      if: { truthy: 'item.kept:holdsConnection' },
      then: [{ fail: 'a worker that has not stopped still holds the connection', isSure: true }],
    },
  ],
};

export const temporal: Library = {
  name: '@temporalio/worker',
  category: 'consumer',
  packages: ['@temporalio/worker'],
  describes: '1.28.0',
  summary: 'Handles signals itself; the promise of `run()` is the drain, and only `shutdownForceTime` bounds it.',
  exports: {
    Worker: { object: 'WorkerClass' },
    NativeConnection: { object: 'NativeConnectionClass' },
    Runtime: { value: 'module.Runtime' },
  },
  kinds: {
    Module: { members: { Runtime: { object: 'Runtime' } } },
    Runtime: { members: { install: { keeps: { signals: 'arg:0.shutdownSignals' }, returns: 'unknown' } } },
    WorkerClass: { members: { create } },
    Worker: {
      role: 'puller',
      members: {
        run: { form: 'promise', steps: run },
        runUntil: { form: 'promise', steps: runUntil, returns: 'unknown' },
        shutdown: onlyOnce({ steps: shutdown }, 'Not running'),
        getState: READS,
      },
    },
    NativeConnectionClass: { members: { connect: { makes: 'NativeConnection', form: 'promise' } } },
    NativeConnection: {
      role: 'resource',
      members: {
        '#lend': { keeps: { workers: { concat: ['kept:workers', 'arg:0'] } } },
        close: { form: 'promise', steps: [refuseWhileHeld, { close: 'this' }] },
      },
    },
  },
};
