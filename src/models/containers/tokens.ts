/** The token by which a parameter or field asks a container for its value. */
import type { Injected } from '../../interpreter/evaluate/declared-types.js';
import { decoratorOf } from '../../source/classes.js';
import { ts, type TS } from '../../source/compiler.js';
import { unwrap } from '../../source/syntax.js';

/** Without the wrapper that lets two files import each other, as in `forwardRef(() => Mailer)`. */
export function bareToken(node: TS.Expression): TS.Expression {
  const token = unwrap(node);
  const [inner] = ts.isCallExpression(token) || ts.isNewExpression(token) ? (token.arguments ?? []) : [];
  return inner && ts.isArrowFunction(inner) && !ts.isBlock(inner.body) ? inner.body : token;
}

export function asksForAll(declaration: Injected): boolean {
  return decoratorOf(declaration, 'multiInject', 'injectAll') !== undefined;
}

/** What its decorator names, or else its declared type. */
export function tokenOf(declaration: Injected): TS.Expression | undefined {
  const [named] = decoratorOf(declaration, 'Inject', 'inject', 'multiInject', 'injectAll')?.arguments ?? [];
  if (named) return bareToken(named);
  const { type } = declaration;
  return type && ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) ? type.typeName : undefined;
}
