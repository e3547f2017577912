// Gives a number a name, at the top level of its file.

import { ts, type TS } from '../../../src/source/compiler.js';
import { contains } from '../../../src/source/syntax.js';
import { type Edits, insertBefore } from './edits.js';
import { firstAfterImports } from './imports.js';
import { declarationOf, freshName } from './names.js';

export interface Constant {
  readonly name: string;
  readonly edits: Edits;
}

/** The statement that opens the paragraph of another, unless that paragraph also holds the imports. */
function paragraphOf(statement: TS.Statement): TS.Statement {
  const source = statement.getSourceFile();
  const from = firstAfterImports(source)?.pos ?? 0;
  const opens = (one: TS.Statement): boolean => /\n\s*\n/.test(source.text.slice(one.pos, one.getStart()));
  return source.statements.findLast((one) => one.pos >= from && one.pos <= statement.pos && opens(one)) ?? statement;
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
    edits: top && insertBefore(paragraphOf(top), [...comment.map((line) => `// ${line}`), `const ${name} = ${value};`]),
  };
}
