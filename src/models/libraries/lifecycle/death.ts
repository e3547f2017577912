import type { Call, Library } from '../library.js';
import { text } from '../phrases.js';

const listen: Call = {
  steps: [{ onSignal: text('SIGTERM SIGINT SIGQUIT'), steps: [{ call: 'arg:0', with: ['signal'], waits: 'never' }] }],
  returns: 'unknown',
};

export const death: Library = {
  name: 'death',
  category: 'lifecycle',
  packages: ['death'],
  describes: '1.1.0',
  summary: 'A plain listener: it never exits, so a hook that does not end the process swallows the signal.',
  registrars: ['death'],
  exports: { default: [{ ...listen, when: { typeOf: 'arg:0', is: 'function' } }, { makes: 'Configured' }] },
  kinds: { Configured: { members: { '()': listen } } },
};
