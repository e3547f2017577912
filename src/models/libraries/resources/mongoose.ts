import type { Call, Library, Members, Ref } from '../library.js';
import { aliases, each } from '../phrases.js';

function close(connection: Ref): Call[] {
  return [
    {
      when: { all: [{ version: '>=7' }, { typeOf: 'arg:fn', is: 'function' }] },
      form: 'promise',
      steps: [{ fail: 'Closing no longer accepts a callback' }],
    },
    { form: 'either', steps: [{ close: connection }] },
  ];
}

const mongooseMembers: Members = {
  connect: { form: 'either', holds: 'module.connection', returns: 'module' },
  createConnection: { makes: 'Connection' },
  disconnect: close('module.connection'),
  // Models use the default connection.
  model: { returns: 'module.connection.model' },
  models: { value: 'module.connection.models' },
  set: { returns: 'module' },
};

export const mongoose: Library = {
  name: 'mongoose',
  category: 'resource',
  packages: ['mongoose'],
  describes: '9.9.3',
  summary: '`disconnect()` and `close()` have no bound; from 7, given a callback, they reject without closing.',
  exports: { ...mongooseMembers, connection: { value: 'module.connection' } },
  kinds: {
    Module: { members: { ...mongooseMembers, connection: { object: 'Connection' } } },
    Connection: {
      role: 'resource',
      members: { ...each(['close', 'destroy'], close('this')), asPromise: { form: 'promise', returns: 'this' } },
    },
    ...aliases('Module', ['Mongoose']),
  },
};
