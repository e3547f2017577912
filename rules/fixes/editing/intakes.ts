// How to name an intake in the code, and how to stop it.
import { ts, type TS } from '../../../src/source/compiler.js';
import { descendants, enclosingFunction, isAsync, unwrap } from '../../../src/source/syntax.js';
import type { Intake } from '../../../src/timeline/timeline.js';
import { isCallOf, receiverOf } from './calls.js';
import { declarationOf, globalAt, isDeno, meansTheSameAt, mentionsOf, moduleOf } from './names.js';
import { neighbourOf, statementOf } from './statements.js';

/** The variable or field that is given a value. */
function targetOf(value: TS.Node): TS.Node | undefined {
  const { parent } = value;
  if (ts.isAwaitExpression(parent) || ts.isAsExpression(parent)) return targetOf(parent);
  if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)) return parent.name;
  const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return isAssigned && parent.right === value ? parent.left : undefined;
}

/** The expression that a variable or field is made from. */
function makerOf(holder: TS.Node): TS.Expression | undefined {
  const name = ts.isPropertyAccessExpression(holder) ? holder.name : holder;
  const values = (ts.isMemberName(name) ? mentionsOf(name.text, name) : []).flatMap(({ parent }) => {
    if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return parent.initializer ?? [];
    const assignment = ts.isPropertyAccessExpression(parent) ? parent.parent : parent;
    return ts.isBinaryExpression(assignment) && targetOf(assignment.right) ? assignment.right : [];
  });
  return values.map(unwrap).find((value) => descendants(value).some(ts.isCallOrNewExpression));
}

/** Whether an expression is one of Node's own servers, whose `close` takes a callback and returns no promise. */
export function isNodeServer(holder: TS.Node): boolean {
  const maker = makerOf(holder);
  if (!maker || isDeno(maker)) return false;
  return isCallOf(maker, /^serve$/)
    ? moduleOf('serve', holder) === '@hono/node-server'
    : isCallOf(maker, /(^|\.)(create(Secure)?Server|listen)$/);
}

/** What is given the result of the call that started an intake, or else what that call was made on. */
function holderAtStart({ site: { node }, kind }: Intake): TS.Node | undefined {
  const receiver = kind === 'timer' ? undefined : receiverOf(node);
  const target = targetOf(node);
  if (!receiver) return target;
  // `app.listen()` gives the server, whereas `consumer.run()` and `await fastify.listen()` start their receiver.
  const isAwaited = ts.isAwaitExpression(node.parent);
  if (target && !isAwaited && isCallOf(node, /\.(listen|schedule\w*|create)$/)) return target;
  return kind !== 'server' || isAwaited || isNodeServer(receiver) ? receiver : undefined;
}

/** The variable or field that holds an intake, if it can be named at some place. */
export function holderOf(intake: Intake, at: TS.Node): TS.Node | undefined {
  const holder = holderAtStart(intake);
  if (!holder || !/^(this\.#?)?[\w$]+$/.test(holder.getText()) || !meansTheSameAt(holder, at)) return undefined;
  const isShadowed = ts.isIdentifier(holder) && declarationOf(holder.text, holder) !== declarationOf(holder.text, at);
  return isShadowed ? undefined : holder;
}

/** Whether an intake is one of Node's servers, going by the code that started it. */
export function isNodeIntake(intake: Intake): boolean {
  const { node } = intake.site;
  const holder = intake.kind === 'server' ? holderOf(intake, neighbourOf(statementOf(node), 1) ?? node) : undefined;
  return holder !== undefined && isNodeServer(holder);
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

/** The method that stops an intake. Of servers, only Node's own and those that close are sure to have one. */
export function stopCallOf({ kind, stopCall }: Intake, holder: TS.Node): string | undefined {
  if (kind !== 'server') return stopCall === 'create' ? undefined : stopCall;
  return isNodeServer(holder) || (stopCall === 'close' && !isDeno(holder)) ? 'close' : undefined;
}

/** The statement that stops an intake just before `at`. */
export function stopStatement(intake: Intake, at: TS.Node): string | undefined {
  const holder = holderOf(intake, at);
  if (!holder) return undefined;
  const name = holder.getText();
  const guard = isAlwaysSet(holder) ? '' : `if (${name}) `;
  if (intake.kind === 'timer')
    return isCallOf(intake.site.node, /setInterval$/)
      ? `${guard}${globalAt('clearInterval', at)}(${name});`
      : undefined;
  const stopCall = stopCallOf(intake, holder);
  if (!stopCall) return undefined;
  const owner = enclosingFunction(at);
  const isAwaited = owner && isAsync(owner) && !intake.isScheduler && !isNodeServer(holder);
  return `${guard}${isAwaited ? 'await ' : ''}${name}.${stopCall}();`;
}
