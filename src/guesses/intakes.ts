/** The names by which a server, timer or loop goes. */

import { ts, type TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import { declaredName, descendants, dottedName, enclosingFunction, isFunction, lastName } from '../source/syntax.js';
import { suggests } from './suggests.js';

/** The names that a timer or loop goes by: its variable's, its callback's or the first call's that it makes, its function's and its class's. */
export function namesAround(node: TS.Node): string {
  const owner = enclosingFunction(node);
  const { parent } = node;
  const holder = ts.isVariableDeclaration(parent) ? parent.name : ts.isBinaryExpression(parent) && parent.left;
  // A timer that is set again by `refresh()` says nothing of its job there.
  if (ts.isCallExpression(node) && node.arguments.length === 0 && lastName(node.expression) === 'refresh') return '';
  const calls = descendants(node).filter(ts.isCallExpression).slice(0, 2);
  const given = ts.isCallExpression(node) ? node.arguments.filter((argument) => !isFunction(argument)) : [];
  const names = [...(holder ? [holder] : []), ...given, ...calls.map(({ expression }) => expression)];
  const home = ts.findAncestor(node, ts.isClassLike)?.name?.text;
  return [home, owner && declaredName(owner), ...names.map((name) => dottedName(name as TS.Expression))].join(' ');
}

/** Whether a server is named for probes: its variable, its port, its function or its file. */
export function isNamedForProbes({ node }: Site): boolean {
  const owner = enclosingFunction(node);
  const port = /[\w.]*port\b/i.exec(node.getText().replace(/\bport:/, ''))?.[0];
  const receiver = ts.isCallExpression(node) ? `${dottedName(node.expression)} ${port}` : '';
  const file = node.getSourceFile().fileName.split('/').at(-1);
  const variable = ts.isVariableDeclaration(node.parent) ? node.parent.name.getText() : '';
  return suggests('probe', `${variable} ${receiver} ${owner ? declaredName(owner) : ''} ${file}`);
}

/** Whether these are the paths of probes and scrapes, and of nothing else. */
export function areProbePaths(paths: readonly string[]): boolean {
  const isProbe = (path: string): boolean => suggests('probe', path);
  return paths.some(isProbe) && paths.every((path) => isProbe(path) || /^\/(ready|live|ping|status)?$/.test(path));
}
