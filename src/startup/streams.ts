/** Finds the routes whose clients stay connected. */
import { suggests } from '../guesses/suggests.js';
import { decoratorOf } from '../source/classes.js';
import { ts, type TS } from '../source/compiler.js';
import { descendants, enclosingFunction, lastName } from '../source/syntax.js';

export function mayAcceptStreams(text: string): boolean {
  return /text\/event-stream|\.ws\(|@Sse\(/.test(text);
}

function sendsLater(node: TS.Node): boolean {
  const name = ts.isCallExpression(node) ? lastName(node.expression) : '';
  return name === 'setInterval' || suggests('subscribes', name);
}

/** Code that tidies up when the client leaves, after subscribing it to something, does not end the response itself. */
function keepsOpen(node: TS.Node): boolean {
  const owner = enclosingFunction(node);
  if (!owner) return false;
  const text = owner.getText();
  // A relay ends when its source does, unless it expects to be idle for long.
  if (/\.read\(\)|for await|\.pipe(To|Through)?\(/.test(text) && !text.includes('setInterval(')) return false;
  return /['"](close|abort)['"]|\bcancel\(/.test(text) && descendants(owner).some(sendsLater);
}

function isEventStreamHeader(node: TS.Node): boolean {
  if (!ts.isStringLiteralLike(node) || !node.text.startsWith('text/event-stream')) return false;
  const { parent } = node;
  const name = ts.isPropertyAssignment(parent) ? parent.name : ts.isCallExpression(parent) && parent.arguments[0];
  return Boolean(name && /content-type/i.test(name.getText())) && keepsOpen(node);
}

function isSocketRoute(node: TS.Node): boolean {
  const [path] = ts.isCallExpression(node) && lastName(node.expression) === 'ws' ? node.arguments : [];
  return path !== undefined && ts.isStringLiteralLike(path) && path.text.startsWith('/');
}

/** A NestJS route that gives an observable which nothing is seen to end. */
function isEndlessObservable(node: TS.Node): boolean {
  if (!ts.isMethodDeclaration(node) || !decoratorOf(node, 'Sse') || /\btake\w*\(/.test(node.getText())) return false;
  const isSubject = /\bnew \w*Subject\b/.test(node.parent.getText()) && !node.parent.getText().includes('.complete(');
  return isSubject || /\b(interval|fromEvent)\(/.test(node.getText());
}

/** The routes of a file whose clients stay connected. Most routes are never run, so these are found by their syntax. */
export function findEndlessResponses(source: TS.SourceFile | undefined): TS.Node[] {
  return source
    ? descendants(source).filter(
        (node) => isEventStreamHeader(node) || isSocketRoute(node) || isEndlessObservable(node),
      )
    : [];
}
