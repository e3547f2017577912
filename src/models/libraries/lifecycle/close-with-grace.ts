import type { Call, Library, Ref, Step } from '../library.js';
import { each, exitAfter, isFalse, NOTHING, option, text } from '../phrases.js';

function run(reason: Ref): Step[] {
  return exitAfter('kept:delay', [{ call: 'kept:fn', with: [reason], waits: 'either' }]);
}

const listens: Call = {
  makes: 'Closer',
  steps: [
    {
      onSignal: text('SIGTERM SIGINT SIGHUP SIGQUIT'),
      except: 'arg:0.skip',
      again: [{ exit: 1 }],
      steps: run({ fields: { signal: 'signal' } }),
    },
  ],
};

const register: Call[] = [
  { ...listens, when: { typeOf: 'arg:0', is: 'function' }, keeps: { fn: 'arg:0', delay: 10_000 } },
  { ...listens, when: { all: [{ version: '<2' }, { falsy: 'arg:0.delay' }] }, keeps: { fn: 'arg:1', delay: 10_000 } },
  {
    ...listens,
    // From 2.0, a delay that is not a number turns the bound off.
    when: {
      any: [
        isFalse('arg:0.delay'),
        { equals: ['arg:0.delay', null] },
        { all: [{ version: '>=2' }, { typeOf: 'arg:0.delay', is: 'string' }] },
      ],
    },
    keeps: { fn: 'arg:1' },
  },
  { ...listens, keeps: { fn: 'arg:1', delay: { duration: option('arg:0.delay', 10_000) } } },
];

export const closeWithGrace: Library = {
  name: 'close-with-grace',
  category: 'lifecycle',
  packages: ['close-with-grace'],
  describes: '2.5.0',
  summary: "Exits when the handler's promise settles, or else on `done`, or after `delay` (10 s) if that is a number.",
  registrars: ['close-with-grace'],
  exports: each(['default', 'closeWithGrace'], register),
  kinds: { Closer: { members: { close: { steps: run({ fields: { manual: true } }) }, uninstall: NOTHING } } },
};
