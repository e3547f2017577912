// How to name an intake in the code, and how to stop it.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Intake } from '../../../src/timeline/timeline.js';
import { isCallOf, receiverOf } from './calls.js';
import { declarationOf, meansTheSameAt } from './names.js';

/** The variable or field that is given a value. */
export function targetOf(value: TS.Node): TS.Node | undefined {
  const { parent } = value;
  if (ts.isAwaitExpression(parent) || ts.isAsExpression(parent)) return targetOf(parent);
  if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)) return parent.name;
  const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return isAssigned && parent.right === value ? parent.left : undefined;
}

/** The expression that a call is the first link of, as `createServer()` is of `createServer().listen(port)`. */
function chainFrom(node: TS.Node): TS.Node {
  if (!ts.isPropertyAccessExpression(node.parent)) return node;
  const link = node.parent.parent;
  return isCallOf(link, /\.(listen|unref|on|once)$/) && receiverOf(link) === node ? chainFrom(link) : node;
}

/** The variables and fields that hold an intake, as the code that made and started it names them. */
export function holdersOf({ site: { node }, made, stopsByCallback, ownersStop }: Intake): TS.Node[] {
  // `app.listen()` makes the server, whereas `consumer.run()` and `fastify.listen()` start their receiver.
  const receiver = ownersStop || (made && made.node !== node) ? receiverOf(node) : undefined;
  const sources = [...(!receiver || stopsByCallback ? [node] : []), ...(made ? [made.node] : [])];
  const holders = [
    ...(receiver ? [receiver] : []),
    ...(ownersStop ? [] : sources).flatMap((one) => targetOf(chainFrom(one)) ?? []),
  ];
  return holders.filter((holder) => /^(this\.#?)?[\w$]+$/.test(holder.getText()));
}

/** The variable or field that holds an intake, if it can be named at some place. */
export function holderOf(intake: Intake, at: TS.Node): TS.Node | undefined {
  const isShadowed = (holder: TS.Node): boolean =>
    ts.isIdentifier(holder) && declarationOf(holder.text, holder) !== declarationOf(holder.text, at);
  return holdersOf(intake).find((holder) => meansTheSameAt(holder, at) && !isShadowed(holder));
}

/**
 * Whether a server's clients may stay connected, so that a new wait for it would use up the budget at every stop.
 * A run that exits at once never looks at the clients, so the server's file is all there is to go by.
 */
export function mayHoldStreams({ kind, site }: Intake): boolean {
  return kind === 'server' && /text\/event-stream|socket\.io|WebSocket|['"]ws['"]/.test(site.node.getSourceFile().text);
}

/** Whether a holder has its value from the start, and keeps it. */
export function isAlwaysSet(holder: TS.Node): boolean {
  const declaration = ts.isIdentifier(holder) ? declarationOf(holder.text, holder) : undefined;
  if (!declaration) return false;
  if (ts.isParameter(declaration)) return !declaration.questionToken && !/null|undefined/.test(declaration.getText());
  return !ts.isVariableDeclaration(declaration) || !!(declaration.parent.flags & ts.NodeFlags.Const);
}
