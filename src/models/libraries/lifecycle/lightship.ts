import type { Call, Library, Step } from '../library.js';
import { aliases, each, isFalse, NOTHING, option, READS, RESOLVES, text } from '../phrases.js';

const terminate: Step[] = [
  { if: { truthy: 'made:0.terminate' }, then: [{ call: 'made:0.terminate', waits: 'never' }], else: [{ exit: 1 }] },
];

function awaitBeacons(fallback: number): Step {
  return {
    within: option('made:0.gracefulShutdownTimeout', fallback),
    steps: [{ drain: 'this' }],
    atDeadline: terminate,
  };
}

const shutdown: Step[] = [
  // The default is 5 s inside Kubernetes and none elsewhere.
  {
    if: {
      any: [
        { truthy: 'made:0.shutdownDelay' },
        isFalse('made:0.detectKubernetes'),
        { deployedWith: 'KUBERNETES_SERVICE_HOST' },
      ],
    },
    then: [{ sleep: option('made:0.shutdownDelay', 5000) }],
  },
  {
    if: { truthy: 'kept:hasBeacons' },
    then: [{ if: { version: '<7.0.4' }, then: [awaitBeacons(60_000)], else: [awaitBeacons(30_000)] }],
  },
  {
    within: option('made:0.shutdownHandlerTimeout', 5000),
    steps: [{ try: [{ hooks: 'shutdown' }], catch: [] }],
    atDeadline: terminate,
  },
  // The process is left to end by itself, and is terminated if it is still alive a second later.
  { sleep: 1000 },
  { exit: 'unknown' },
];

const create: Call = {
  makes: 'Lightship',
  steps: [{ onSignal: option('arg:0.signals', text('SIGTERM SIGHUP SIGINT')), handler: false, steps: shutdown }],
};

export const lightship: Library = {
  name: 'lightship',
  category: 'lifecycle',
  packages: ['lightship'],
  describes: '9.0.4',
  summary: 'Sleeps (5 s in Kubernetes), waits for beacons (30 s), then gives all handlers 5 s; it stops no server.',
  registrars: ['registerShutdownHandler'],
  // It was synchronous in 6. The bare object is the safer guess for other releases, since it can still be awaited.
  exports: {
    createLightship: [{ ...create, when: { version: '>=9' }, form: 'promise' }, create],
  },
  kinds: {
    Lightship: {
      members: {
        registerShutdownHandler: { steps: [{ addHook: 'shutdown', fn: 'arg:0', handler: true }] },
        createBeacon: { keeps: { hasBeacons: true }, returns: { make: 'Beacon' } },
        shutdown: { form: 'promise', steps: shutdown },
        ...each(['signalReady', 'signalNotReady', 'queueBlockingTask'], NOTHING),
        ...each(['isServerReady', 'isServerShuttingDown'], READS),
      },
    },
    ...aliases('Lightship', ['LightshipType']),
    Beacon: { members: { die: RESOLVES } },
  },
};
