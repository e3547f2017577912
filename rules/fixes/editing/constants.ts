// Gives a number a name, at the top level of its file.

import { ts, type TS } from '../../../src/source/compiler.js';
import { contains } from '../../../src/source/syntax.js';
import { type Edits, insertBefore } from './edits.js';
import { declarationOf, freshName } from './names.js';

export interface Constant {
  readonly name: string;
  readonly edits: Edits;
}

/** Declares a constant ahead of all of `users`, unless their file has the same one already. */
export function constant(
  wanted: string,
  value: number,
  comment: readonly string[],
  users: readonly [TS.Node, ...TS.Node[]],
): Constant {
  const [near] = users;
  const known = declarationOf(wanted, near);
  if (known && ts.isVariableDeclaration(known) && known.initializer?.getText() === String(value))
    return { name: wanted, edits: [] };
  const name = freshName(wanted, near);
  const top = near.getSourceFile().statements.find((statement) => users.some((user) => contains(statement, user)));
  return {
    name,
    edits: top && insertBefore(top, [...comment.map((line) => `// ${line}`), `const ${name} = ${value};`]),
  };
}
