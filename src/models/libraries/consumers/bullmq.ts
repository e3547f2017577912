import type { Call, Library } from '../library.js';
import {
  aliases,
  CLOSES,
  DRAINS,
  each,
  isFalse,
  NOTHING,
  READS,
  RESOLVES,
  ROUND_TRIP,
  stopAndDrain,
  STOPS,
  STOPS_AND_DRAINS,
  text,
  unless,
} from '../phrases.js';

const close: Call[] = [
  // A second call joins the first, so it cannot force it.
  { when: { truthy: 'kept:closing' }, ...DRAINS },
  {
    when: { truthy: 'arg:0' },
    form: 'promise',
    keeps: { forced: true },
    steps: [{ stop: 'this' }, { cut: 'this' }, { emit: 'closed' }],
  },
  { when: { truthy: 'kept:forced' }, ...RESOLVES },
  { form: 'promise', keeps: { closing: true }, steps: [...stopAndDrain('this'), { emit: 'closed' }] },
];

export const bullmq: Library = {
  name: 'bullmq',
  category: 'consumer',
  packages: ['bullmq'],
  describes: '6.9.0',
  summary:
    '`worker.close()` drains with no bound, and a later `close(true)` cannot force it; `queue.drain()` deletes jobs.',
  exports: {
    Worker: {
      makes: 'Worker',
      steps: [unless({ any: [{ falsy: 'arg:1' }, isFalse('arg:2.autorun')] }, [{ start: 'this', work: 'arg:1' }])],
    },
    Queue: { makes: 'Queue' },
    FlowProducer: { makes: 'FlowProducer' },
    QueueEvents: { makes: 'QueueEvents' },
    QueueScheduler: { makes: 'QueueScheduler' },
  },
  kinds: {
    Worker: {
      role: 'puller',
      members: {
        run: {
          form: 'promise',
          steps: [
            { start: 'this', work: 'made:1' },
            { until: 'this', event: text('closed') },
          ],
        },
        close,
        pause: [
          // A worker that is paused already returns at once, whatever it is still running.
          { when: { truthy: 'kept:paused' }, ...RESOLVES },
          { when: { truthy: 'arg:0' }, ...STOPS, form: 'promise', keeps: { paused: true } },
          { ...STOPS_AND_DRAINS, keeps: { paused: true } },
        ],
        resume: [{ when: { truthy: 'kept:paused' }, keeps: { paused: false }, steps: [{ start: 'this' }] }, NOTHING],
        waitUntilReady: RESOLVES,
        name: { value: 'made:0' },
        ...each(['cancelAllJobs', 'cancelJob', 'isRunning', 'isPaused'], READS),
      },
    },
    Queue: {
      role: 'resource',
      members: {
        ...each(['close', 'disconnect'], CLOSES),
        // Neither concerns this process's jobs: `pause` is stored in Redis, and `drain` deletes the waiting jobs.
        ...each(['pause', 'drain'], ROUND_TRIP),
        waitUntilReady: RESOLVES,
        name: { value: 'made:0' },
      },
    },
    FlowProducer: { role: 'resource', members: { close: CLOSES, waitUntilReady: RESOLVES } },
    QueueEvents: { members: { close: CLOSES, waitUntilReady: RESOLVES } },
    ...aliases('QueueEvents', ['QueueScheduler']),
  },
};
