import type { Library } from '../library.js';
import { aliases, CHAINS, each, HTTP_VERBS, LISTENS_ON_NEW_SERVER, READS, ROUTE } from '../phrases.js';

export const express: Library = {
  name: 'express',
  category: 'server',
  packages: ['express'],
  describes: '5.3.0',
  summary: '`app.listen()` returns a `node:http` server; the app itself has no `close()`.',
  exports: {
    default: { makes: 'Express' },
    Router: { makes: 'Router' },
    ...each(['json', 'urlencoded', 'raw', 'text', 'static'], READS),
  },
  kinds: {
    Router: { members: { ...each([...HTTP_VERBS, 'use'], ROUTE), route: { makes: 'Route' }, param: CHAINS } },
    Route: {
      members: each(HTTP_VERBS, { steps: [{ serve: 'parent', work: 'arg:fn', path: 'made:0' }], returns: 'this' }),
    },
    Express: {
      extends: 'Router',
      lacks: ['close'],
      members: {
        listen: LISTENS_ON_NEW_SERVER,
        settings: { object: 'Settings' },
        set: { steps: [{ assign: 'this.settings', key: 'arg:0', value: 'arg:1' }], returns: 'this' },
        // With a name alone, `get` reads a setting.
        get: [{ when: { typeOf: 'arg:1', is: 'undefined' }, returns: { read: 'this.settings', key: 'arg:0' } }, ROUTE],
        ...each(['enable', 'disable', 'engine'], CHAINS),
      },
      // An application that listens for this is there to be mounted in another.
      onListener: { mount: [{ detach: [{ sleep: 0 }, { call: 'arg:0', with: ['unknown'], waits: 'never' }] }] },
    },
    Settings: {},
    ...aliases('Express', ['Application']),
  },
};
