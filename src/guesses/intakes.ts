/** Guesses about which servers, timers and loops bring real work. */
import { ts, type TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import {
  declaredName,
  dottedName,
  enclosingFunction,
  isFunction,
  lastName,
  runsAny,
  type FunctionNode,
} from '../source/syntax.js';
import { looksLikeLogging } from './calls.js';
import { suggests } from './suggests.js';

/** The names around a call: what its result is called, what it is given, and the function that it is in. */
function namesAround(node: TS.Node): string {
  const owner = enclosingFunction(node);
  const statement = ts.findAncestor(node, ts.isStatement) ?? node;
  return `${owner ? declaredName(owner) : ''} ${statement
    .getText()
    .slice(0, 160)
    .replace(/(['"`]).*?(\1|$)/gs, '')}`;
}

/** Whether a server only answers probes and scrapes. */
export function isHealthServer(site: Site, paths: readonly (string | undefined)[]): boolean {
  const routes = paths.filter((path) => path !== undefined);
  if (
    routes.length > 0 &&
    routes.every((path) => suggests('probe', path) || /^\/(ready|live|ping|status)?$/.test(path)) &&
    routes.some((path) => suggests('probe', path))
  )
    return true;
  const owner = enclosingFunction(site.node);
  const receiver = ts.isCallExpression(site.node)
    ? `${dottedName(site.node.expression)} ${/[\w.]*port\b/gi.exec(site.node.getText().replace(/\bport:/, ''))?.[0]}`
    : '';
  const file = site.node.getSourceFile().fileName.split('/').at(-1);
  const variable = ts.isVariableDeclaration(site.node.parent) ? site.node.parent.name.getText() : '';
  return suggests('probe', `${variable} ${receiver} ${owner ? declaredName(owner) : ''} ${file}`);
}

function onlyLogs(timer: TS.Node): boolean {
  const callback = ts.isCallExpression(timer) && timer.arguments.find(isFunction);
  if (!callback) return false;
  const body = (callback as FunctionNode).body as TS.ConciseBody;
  const steps = ts.isBlock(body) ? body.statements.map((step) => (step as TS.ExpressionStatement).expression) : [body];
  return steps.every((step) => step !== undefined && ts.isCallExpression(step) && looksLikeLogging(step));
}

/** Whether the function that sets a timer goes on to clear it, as a job does that renews its lock. */
function lastsOneJob(timer: TS.Node): boolean {
  const owner = enclosingFunction(timer);
  const clears = (node: TS.Node): boolean =>
    node.pos > timer.end &&
    ts.isCallExpression(node) &&
    lastName(node.expression) === 'clearInterval' &&
    ts.isVariableDeclaration(timer.parent) &&
    node.arguments[0]?.getText() === timer.parent.name.getText();
  return owner !== undefined && runsAny(owner, clears) && !/shut|stop/i.test(owner.getText());
}

/** Whether a timer or loop looks after the process itself, and takes no jobs. */
export function isHousekeeping(site: Site): boolean {
  if (onlyLogs(site.node) || lastsOneJob(site.node)) return true;
  return suggests('housekeeping', namesAround(site.node));
}

function speaksOfJobs(loop: TS.Node): boolean {
  // The `message` of an error or of a log's fields is no queue's.
  const words = loop.getText().replace(/\bmessage:|\b(e|err|error)\??\.message\b/g, '');
  return suggests('jobs', words);
}

/** Whether a loop takes jobs for as long as the process lives, and is not a retry or a walk over pages. */
export function pullsForEver({ node }: Site): boolean {
  const head = node.getText().slice(0, (node as TS.IterationStatement).statement.pos - node.getStart());
  const mayLeave = runsAny(node, (inner) => ts.isBreakStatement(inner) || ts.isReturnStatement(inner));
  // One that nothing can end, and that speaks of no jobs, keeps something fresh.
  if (!mayLeave && /\((true|;;)\)/.test(head) && !speaksOfJobs(node)) return false;
  return !/[<>]/.test(head) && !suggests('pages', head) && !(mayLeave && suggests('batches', node.getText()));
}

/** Whether a timer is named for taking jobs. Most timers are not, and so are left alone. */
export function startsJobs(site: Site): boolean {
  const names = namesAround(site.node);
  return suggests('jobs', names) || /\bprocess[A-Z]/.test(names);
}
