import type { Call, Library } from '../library.js';
import { aliases, drainOrCut, stopAndDrain, STOPS_AND_DRAINS, text, unless } from '../phrases.js';

const run: Call = {
  makes: 'Runner',
  steps: [
    { start: 'this' },
    unless({ truthy: 'arg:0.noHandleSignals' }, [
      {
        onSignal: text('SIGTERM SIGINT SIGHUP'),
        handler: 'unasked',
        steps: [...stopAndDrain('this'), { reraise: true }],
      },
    ]),
  ],
};

export const graphileWorker: Library = {
  name: 'graphile-worker',
  category: 'consumer',
  packages: ['graphile-worker'],
  describes: '0.17.3',
  summary: 'Handles signals itself unless `noHandleSignals`; `gracefulShutdownAbortTimeout` bounds nothing.',
  exports: { run: { ...run, form: 'promise' }, runTaskList: run },
  kinds: {
    Runner: {
      role: 'puller',
      members: {
        stop: [
          { when: { truthy: 'kept:stopping' }, form: 'promise', steps: [{ fail: 'Runner is already stopped' }] },
          { ...STOPS_AND_DRAINS, keeps: { stopping: true } },
        ],
        gracefulShutdown: STOPS_AND_DRAINS,
        kill: { form: 'promise', steps: drainOrCut('this', 500) },
      },
    },
    ...aliases('Runner', ['WorkerPool']),
  },
};
