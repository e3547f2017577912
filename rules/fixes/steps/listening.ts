import { ts, type TS } from '../../../src/source/compiler.js';
import { isFunction } from '../../../src/source/syntax.js';
import { argumentsOf, isListening, standsAlone } from '../editing/calls.js';
import { insertAfter, together, insertion } from '../editing/edits.js';
import { freshName, isTypeScript } from '../editing/names.js';
import type { Change } from '../editing/proposal.js';
import { statementOf, siblingsOf } from '../editing/statements.js';
import { literal } from '../editing/style.js';

/** Has the listener for another stop signal hear this one too. */
export function listenToo(registration: TS.Node, signal: string): Change | undefined {
  const statement = statementOf(registration);
  const [name, listener] = argumentsOf(registration);
  if (!isListening(registration) || !name || !listener || !ts.isStringLiteralLike(name) || !standsAlone(registration))
    return undefined;
  const listen = (one: string, code: string): string => `${registration.expression.getText()}(${one}, ${code});`;
  const wanted = literal(signal, name);
  if (!isFunction(listener) || !listener.getText().includes('\n'))
    return {
      near: name,
      edits: insertAfter(statement, [listen(wanted, listener.getText().replace(name.text, signal))]),
    };
  const shutdown = freshName('shutdown', name);
  const untyped = isTypeScript(name) ? listener.parameters.filter(({ type }) => !type) : [];
  const edits = together(
    [
      { start: registration.getStart(), end: listener.getStart(), text: `const ${shutdown} = ` },
      ...untyped.map(({ end }) => insertion(end, ': NodeJS.Signals')),
      { start: listener.end, end: registration.end, text: '' },
    ],
    insertAfter(statement, [listen(name.getText(), shutdown), listen(wanted, shutdown)]),
  );
  return siblingsOf(statement).length > 0 ? { near: name, edits } : undefined;
}
