import type { Call, Library, Step } from '../library.js';
import { each, isFalse, NOTHING, option, RESOLVES, stopAndDrain, terminateSockets, text } from '../phrases.js';

const stop: Step[] = [
  { hooks: 'onPreStop', with: ['this'] },
  {
    if: isFalse('made:0.operations.cleanStop'),
    then: stopAndDrain('this.listener'),
    else: terminateSockets('this.listener', option('arg:0.timeout', 5000)),
  },
  { hooks: 'onPostStop', with: ['this'] },
];

function ext(name: string): Call[] {
  return [
    { when: { equals: ['arg:0', text(name)] }, steps: [{ addHook: name, fn: 'arg:1' }] },
    { when: { equals: ['arg:0.type', text(name)] }, steps: [{ addHook: name, fn: 'arg:0.method' }] },
  ];
}

export const hapi: Library = {
  name: '@hapi/hapi',
  category: 'server',
  packages: ['@hapi/hapi'],
  describes: '21.4.15',
  summary: '`stop({ timeout })` (5 s) covers sockets but not hooks, and resolves the same way at the deadline.',
  exports: each(['server', 'Server'], { makes: 'Server' }),
  kinds: {
    Server: {
      members: {
        listener: { object: 'node:http#Server' },
        start: { form: 'promise', steps: [{ start: 'this.listener' }] },
        stop: [
          {
            when: { truthy: 'kept:stopping' },
            form: 'promise',
            steps: [{ fail: 'Cannot stop server while in stopping phase' }],
          },
          { form: 'promise', keeps: { stopping: true }, steps: stop },
        ],
        ext: [...ext('onPreStop'), ...ext('onPostStop'), NOTHING],
        route: { steps: [{ serve: 'this.listener', work: 'arg:0.handler' }] },
        initialize: RESOLVES,
        log: NOTHING,
      },
    },
  },
};
