import type { Call, Library, Step } from '../library.js';
import { each, isFalse, NOTHING, option, stopAndDrain, terminateSockets, text } from '../phrases.js';

const stop: Step[] = [
  { hooks: 'onPreStop' },
  {
    if: isFalse('made:0.operations.cleanStop'),
    then: stopAndDrain('this.listener'),
    else: terminateSockets('this.listener', option('arg:0.timeout', 5000)),
  },
  { emit: 'stop', on: 'this.events' },
  { hooks: 'onPostStop' },
];

/** Takes an extension point, one or more functions, and their options. */
const extend: Call[] = [
  ...['onPreStart', 'onPostStart', 'onPreStop', 'onPostStop'].map((name): Call => ({
    when: { equals: ['arg:0', text(name)] },
    makes: 'Extension',
    steps: [{ addHook: name, fn: 'this', of: 'parent' }],
  })),
  NOTHING,
];

const runExtension: Step = {
  within: 'made:2.timeout',
  steps: [{ call: 'item', with: ['parent'] }],
  atDeadline: [{ fail: 'The extension timed out' }],
};

const extendByEach: Step = {
  forEach: 'arg:0',
  steps: [{ call: 'this', method: '#extend', with: ['item.type', 'item.method', 'item.options'], waits: 'never' }],
};

// A plugin is given a copy of the server that shares its routes and extensions.
const register: Step = {
  call: { first: ['item.plugin.plugin', 'item.plugin', 'item'] },
  method: 'register',
  with: ['this', option('item.options', { fields: {} })],
};

const route: Step = {
  serve: 'this.listener',
  work: { first: ['item.handler', 'item.options.handler', 'item.config.handler'] },
  path: 'item.path',
};

const initialize: Step = { call: 'this', method: 'initialize' };

export const hapi: Library = {
  name: '@hapi/hapi',
  category: 'server',
  packages: ['@hapi/hapi'],
  describes: '21.4.15',
  summary: '`stop({ timeout })` (5 s) covers sockets only; an extension has no bound but its own `timeout` option.',
  exports: each(['server', 'Server'], { makes: 'Server' }),
  kinds: {
    Server: {
      members: {
        listener: { object: 'node:http#Server' },
        events: { object: 'Events' },
        initialize: [
          { when: { truthy: 'kept:initialized' }, form: 'promise' },
          { form: 'promise', keeps: { initialized: true }, steps: [{ hooks: 'onPreStart' }] },
        ],
        start: {
          form: 'promise',
          steps: [
            initialize,
            { start: 'this.listener' },
            { emit: 'start', on: 'this.events' },
            { hooks: 'onPostStart' },
          ],
        },
        stop: [
          {
            when: { truthy: 'kept:stopping' },
            form: 'promise',
            steps: [{ fail: 'Cannot stop server while in stopping phase' }],
          },
          { form: 'promise', keeps: { stopping: true }, steps: [...stop, { keeps: { stopping: false } }] },
        ],
        '#extend': extend,
        ext: [{ when: { typeOf: 'arg:0', is: 'object' }, steps: [extendByEach] }, ...extend],
        register: { form: 'promise', steps: [{ forEach: 'arg:0', steps: [register] }], returns: 'this' },
        route: { steps: [{ forEach: 'arg:0', steps: [route] }] },
        decorate: [
          { when: { equals: ['arg:0', text('server')] }, steps: [{ assign: 'this', key: 'arg:1', value: 'arg:2' }] },
          NOTHING,
        ],
        log: NOTHING,
      },
    },
    Events: {},
    Extension: { members: { '()': { form: 'promise', steps: [{ forEach: 'made:1', steps: [runExtension] }] } } },
  },
};
