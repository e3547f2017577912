/** What the syntax says of a class. */
import { ts, type TS } from './compiler.js';
import { lastName } from './syntax.js';

export function baseOf(type: TS.ClassLikeDeclaration): TS.Expression | undefined {
  return type.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
}

/** The decorators of a class, member or parameter that are written as calls. */
export function decoratorsOf(node: TS.Node): TS.CallExpression[] {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.map(({ expression }) => expression).filter(ts.isCallExpression);
}

export function decoratorOf(node: TS.Node, ...names: string[]): TS.CallExpression | undefined {
  return decoratorsOf(node).find(({ expression }) => names.includes(lastName(expression)));
}

/** The value that an object literal writes under a key. A method is its own value. */
export function fieldOf(literal: TS.ObjectLiteralExpression, key: string): TS.Node | undefined {
  const property = literal.properties.find(({ name }) => name?.getText() === key);
  if (property && ts.isPropertyAssignment(property)) return property.initializer;
  return property && ts.isShorthandPropertyAssignment(property) ? property.name : property;
}
