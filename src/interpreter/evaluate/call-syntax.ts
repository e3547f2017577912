import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { lastName, unwrap } from '../../source/syntax.js';
import { isRequireCall } from './modules.js';

export type Call = TS.CallExpression | TS.TaggedTemplateExpression | TS.NewExpression;

/** What the syntax of a call says. It is worked out once, as the compiler's nodes are slow to read. */
export interface CallSyntax {
  readonly node: Call;
  readonly form: 'plain' | 'super' | 'import' | 'tagged';
  /** What is called, without the parentheses and type assertions around it. */
  readonly target: TS.Expression;
  readonly arguments: readonly TS.Expression[];
  readonly isOptional: boolean;
  readonly spreads: boolean;
  /** The last name of what is called. */
  readonly name: string;
}

function formOf(node: Call, target: TS.Expression): CallSyntax['form'] {
  if (!ts.isCallExpression(node)) return ts.isNewExpression(node) ? 'plain' : 'tagged';
  if (target.kind === ts.SyntaxKind.SuperKeyword) return 'super';
  return target.kind === ts.SyntaxKind.ImportKeyword || isRequireCall(node) ? 'import' : 'plain';
}

export const syntaxOf = memoise((node: Call): CallSyntax => {
  const isTagged = ts.isTaggedTemplateExpression(node);
  const target = unwrap(isTagged ? node.tag : node.expression);
  const given = (!isTagged && node.arguments) || [];

  return {
    node,
    form: formOf(node, target),
    target,
    arguments: given,
    isOptional: ts.isCallExpression(node) && node.questionDotToken !== undefined,
    spreads: given.some(ts.isSpreadElement),
    name: lastName(target),
  };
});
