import type { Library } from '../library.js';
import { each, LISTEN_ONCE, sharedListener, text, unless } from '../phrases.js';

export const signalExit: Library = {
  name: 'signal-exit',
  category: 'lifecycle',
  packages: ['signal-exit'],
  describes: '4.1.0',
  summary: 'Hooks run synchronously as the process dies. It leaves a signal alone that has any other listener.',
  registrars: ['signal-exit'],
  exports: each(['default', 'onExit'], {
    steps: [
      LISTEN_ONCE,
      { addHook: 'exit', fn: 'arg:0', of: 'module', handler: true },
      { call: 'process', method: 'on', with: [text('exit'), 'arg:0'], waits: 'never' },
    ],
    returns: 'unknown',
  }),
  kinds: {
    Module: sharedListener(text('SIGTERM SIGINT SIGHUP SIGQUIT'), [
      unless({ heardByOthers: true }, [
        { hooks: 'exit', of: 'module', with: [null, 'signal'], waits: 'never' },
        { reraise: true },
      ]),
    ]),
  },
};
