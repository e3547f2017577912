/** Every guess that the rehearsal makes where the code does not say. */
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import {
  contains,
  declaredName,
  dottedName,
  enclosingFunction,
  isNamed,
  lastName,
  memoise,
  runsAny,
  unwrap,
} from '../source/syntax.js';
import type { Machine } from './machine.js';
import type { Value } from './values.js';

/**
 * Which way an unknown condition is taken. A `firm` leaning overrides a default, and a `weak` one does not.
 * A `hopeful` one overrides only the default of being unset.
 * `polling` is for the condition of a loop that waits: `holds` is then what keeps the loop going.
 */
export interface Leaning {
  readonly holds: boolean;
  readonly strength: 'firm' | 'hopeful' | 'weak' | 'polling';
}

export function isExitCall(node: TS.Node): boolean {
  return (
    ts.isCallExpression(node) && /^(process\.(exit|abort)|Deno\.exit|exit|reject)$/.test(dottedName(node.expression))
  );
}

/** How a branch ends: by failing, by leaving early, or by going on. */
const endOf = memoise((branch: TS.Node): 'fails' | 'leaves' | 'goes-on' => {
  const statements: readonly TS.Node[] = ts.isBlock(branch) ? branch.statements : [branch];
  const isFailure = (node: TS.Node): boolean =>
    ts.isThrowStatement(node) || isExitCall((node as TS.ExpressionStatement).expression ?? node) || isExitCall(node);
  if (statements.some(isFailure)) return 'fails';
  return statements.some((node) => ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node))
    ? 'leaves'
    : 'goes-on';
});

export function fails(branch: TS.Node | undefined): boolean {
  return branch !== undefined && endOf(branch) === 'fails';
}

export const mayWaitIn = memoise((node: TS.Node): boolean =>
  runsAny(node, (inner) => ts.isAwaitExpression(inner) || inner.kind === ts.SyntaxKind.AwaitKeyword),
);

const endsPolling = memoise((branch: TS.Node): boolean =>
  runsAny(
    branch,
    (node) =>
      ts.isBreakStatement(node) ||
      (ts.isCallExpression(node) && /^(clearInterval|resolve|exit)$/.test(lastName(node.expression))),
  ),
);

/** A client or exporter that is made only if its address is configured is taken to be made. */
const makesSomething = memoise((branch: TS.Node): boolean => runsAny(branch, ts.isNewExpression));

const setsTimer = memoise((branch: TS.Node): boolean =>
  runsAny(branch, (node) => ts.isCallExpression(node) && lastName(node.expression) === 'setTimeout'),
);

/** How strongly the code after an `if` statement leads to a handler. */
function pullAfter(machine: Machine, branch: TS.Node): number {
  const { statements } = branch.parent.parent as Partial<TS.Block>;
  return Math.max(
    0,
    ...(statements ?? []).filter(({ pos }) => pos >= branch.parent.end).map((node) => machine.program.pull(node)),
  );
}

function pollingLeaning(machine: Machine, whenTrue: TS.Node, whenFalse: TS.Node | undefined): Leaning | undefined {
  const { loop } = machine.context;
  const leavesLoop =
    loop && contains(loop.site.node, whenTrue) && (endsPolling(whenTrue) || runsAny(whenTrue, ts.isReturnStatement));
  const leavesTimer = machine.cause?.timer.repeats && machine.cause.tick === machine.run?.tick && endsPolling(whenTrue);
  if (leavesLoop || leavesTimer || (whenFalse && setsTimer(whenFalse) && endsPolling(whenTrue)))
    return { holds: false, strength: 'polling' };
  return whenFalse && setsTimer(whenTrue) && endsPolling(whenFalse) ? { holds: true, strength: 'polling' } : undefined;
}

/** Start-up makes for the handler and does not fail. The shutdown takes the arm that goes on, or that waits. */
export function leaningOf(machine: Machine, whenTrue: TS.Node, whenFalse: TS.Node | undefined): Leaning {
  const [trueEnd, falseEnd] = [endOf(whenTrue), whenFalse ? endOf(whenFalse) : 'goes-on'];
  if (machine.isShuttingDown) {
    const polling = pollingLeaning(machine, whenTrue, whenFalse);
    if (polling) return polling;
    const [trueWaits, falseWaits] = [mayWaitIn(whenTrue), whenFalse !== undefined && mayWaitIn(whenFalse)];
    if (trueWaits !== falseWaits && trueEnd !== 'fails') return { holds: trueWaits, strength: 'weak' };
  } else if (machine.context.phase === 'startup') {
    const rest = trueEnd === 'goes-on' && falseEnd === 'goes-on' ? 0 : pullAfter(machine, whenTrue);
    const pullOf = (branch: TS.Node | undefined, end: string): number =>
      Math.max(branch ? machine.program.pull(branch) : 0, end === 'goes-on' ? rest : 0);
    const [truePull, falsePull] = [pullOf(whenTrue, trueEnd), pullOf(whenFalse, falseEnd)];
    if (truePull !== falsePull)
      return { holds: truePull > falsePull, strength: Math.max(truePull, falsePull) > 1 ? 'firm' : 'weak' };
  }
  if ((trueEnd === 'fails') !== (falseEnd === 'fails'))
    return { holds: falseEnd === 'fails', strength: machine.isShuttingDown ? 'weak' : 'firm' };
  const isOptionalPart =
    machine.context.phase === 'startup' &&
    trueEnd === 'goes-on' &&
    makesSomething(whenTrue) &&
    !(whenFalse && makesSomething(whenFalse));
  return { holds: trueEnd === 'goes-on' || falseEnd !== 'goes-on', strength: isOptionalPart ? 'hopeful' : 'weak' };
}

/** Whether an unknown in a polling loop's condition is the loop's limit, and not a look at the work. */
export function isAboutTime(condition: TS.Node): boolean {
  return /now\b|deadline|elapsed|timeout|timedOut|expire|attempt|tries|waited|abort/i.test(condition.getText());
}

/** `for (let i = 0; i < n; i++)` ends by itself. */
export function isCountedLoop(node: TS.IterationStatement): boolean {
  const condition = ts.isForStatement(node) && node.incrementor && node.condition;
  return Boolean(
    condition &&
    ts.isBinaryExpression(condition) &&
    ts.isIdentifier(condition.left) &&
    /^[<>]/.test(condition.operatorToken.getText()),
  );
}

/** `while (!isReady())` at start-up waits for something that does come. */
export function awaitsReadiness(node: TS.IterationStatement): boolean {
  return (
    (ts.isWhileStatement(node) || ts.isDoStatement(node)) &&
    /^!.*(ready|connected|initiali[sz]ed|healthy|available)/i.test(node.expression.getText())
  );
}

/** Whether a timer's callback decides anything, as one that polls must. One that does not only reports progress. */
export const decidesAnything = memoise((callback: TS.Node): boolean =>
  runsAny(callback, (node) => ts.isIfStatement(node) || ts.isConditionalExpression(node)),
);

const LOG_LEVEL = /^(log|info|warn|warning|error|debug|trace|fatal|verbose|silly|notice|success|crit|critical|http)$/;

const looksLikeLogging = memoise((call: TS.CallExpression): boolean => {
  const callee = unwrap(call.expression);
  if (!LOG_LEVEL.test(lastName(callee))) return false;
  if (ts.isPropertyAccessExpression(callee))
    return /log|console|pino|winston|consola/i.test(dottedName(callee.expression));
  const [first] = call.arguments;
  return (
    /^(log|debug)$/.test(lastName(callee)) &&
    first !== undefined &&
    (ts.isStringLiteralLike(first) || ts.isTemplateExpression(first))
  );
});

export function isLoggingCall(call: TS.CallExpression, settings: Settings): boolean {
  return looksLikeLogging(call) || isNamed(call.expression, settings.loggers);
}

/** What a call of unseen code does, going by its dotted name. */
export function purposeOf(name: string): 'logs' | 'measures' | 'returns-at-once' | 'unknown' {
  const [method = '', ...owners] = name.split('.').reverse();
  if (LOG_LEVEL.test(method) || /^(log|print)([A-Z]|$)/.test(method) || /(stdout|stderr)\.write$/.test(name))
    return 'logs';
  if (
    /^(inc|incr|increment|observe|record\w*|capture\w*|track\w*|count|gauge|histogram|timing|writeReport|report\w*|notify|noticeError)$/.test(
      method,
    )
  )
    return 'measures';
  if (method === 'add' && /count|metric/i.test(owners.join())) return 'measures';
  if (/logg(er|ing)|\blog\b|winston|pino|stdout|stderr/i.test(owners[0] ?? '') || /^flush\w*Log/i.test(method))
    return 'returns-at-once';
  return /Sync$|^(remove\w*Listeners?|off|on|once|emit|unref|ref|abort|kill|clear|toString)$/.test(method)
    ? 'returns-at-once'
    : 'unknown';
}

/** Whether a function of the project's that cannot be seen may stop, drain or exit. One that only reads does not. */
export function mayMatter(name: string): boolean {
  const [method = '', owner] = name.split('.').reverse();
  if (owner === undefined) return !/^(get|is|has|to|format|parse)[A-Z]/.test(method);
  return (
    !isResourceName(owner) &&
    /close|stop|shut|destroy|dispos|drain|terminat|clean|exit|finish|wait|^(end|handler|hook|fn|callback|cb|run|call|apply|execute)$/i.test(
      method,
    )
  );
}

const CLOSES_SLOWLY = /^\$?(close|quit|end|disconnect|shutdown|drain|flush|forceFlush|terminate)/i;

/** Whether a function that unseen code is given is called when a close has finished. */
export function takesCompletionCallback(method: string): boolean {
  return CLOSES_SLOWLY.test(method) || /^(stop|destroy|dispose|tryShutdown|graceful\w*)$/.test(method);
}

/** Whether a function that unseen code is given during start-up is called once that code is ready. */
export function callsBackWhenReady(method: string): boolean {
  return /^(listen|ready|after|connect|open|start|init\w*|bindAsync|sync|prepare|load|runExclusive|p?[rR]etry|startActiveSpan)$/.test(
    method,
  );
}

export function isReadyEvent(event: Value): boolean {
  return typeof event === 'string' && /^(ready|connect|connected|open|listening|online)$/.test(event);
}

export function isEndEvent(event: Value): boolean {
  return (
    typeof event === 'string' &&
    /^(close|closed|end|exit|finish|drain|drained|idle|stopped|disconnect|disconnected)$/.test(event)
  );
}

/** An unknown that is awaited where it is made is a promise. One that a callback merely returns is often not. */
export function isLikelyAsync(
  call: { readonly site: Site; readonly name: string },
  at: TS.Node,
  isAwaited: boolean,
): boolean {
  const maker = enclosingFunction(call.site.node);
  if (
    isAwaited &&
    contains(enclosingFunction(at) ?? at.getSourceFile(), call.site.node) &&
    (maker === enclosingFunction(at) || contains(at, call.site.node))
  )
    return true;
  return CLOSES_SLOWLY.test(call.name) || /^Promise\b/.test(maker?.type?.getText() ?? '');
}

/** Whether the argument of a call of unseen code may be a limit on how long that call takes. */
export function isTimeoutLike(name: string): boolean {
  return /timeout|deadline|grace|signal|wait|delay|Ms$/i.test(name);
}

export function isInLoopOverItems(call: TS.Node): boolean {
  const isLoop = (node: TS.Node): boolean =>
    ts.isForOfStatement(node) ||
    (ts.isCallExpression(node) && node !== call && /^(forEach|map)$/.test(lastName(node.expression)));
  return ts.findAncestor(call, isLoop) !== undefined;
}

/** A socket that is destroyed only under a condition, inside the loop over all of them, is an idle one. */
export function sparesBusySockets(destroy: TS.Node): boolean {
  const loop = ts.findAncestor(
    destroy.parent,
    (node) => ts.isIterationStatement(node, false) || ts.isFunctionLike(node),
  );
  return (
    loop !== undefined &&
    runsAny(
      loop,
      (node) =>
        ts.isIfStatement(node) && /idle|busy|active|request|flight|_httpMessage/i.test(node.expression.getText()),
    )
  );
}

export function mayBeBoundedByDecorator(method: TS.Node): boolean {
  return (
    ts.isMethodDeclaration(method) &&
    (ts.getDecorators(method) ?? []).some((decorator) => /time|bound|deadline|limit|\(\d/i.test(decorator.getText()))
  );
}

/** Whether a plugin's file may add a hook, count requests or accept streams. */
export function mayTakePartInShutdown(text: string): boolean {
  return /addHook|[sS]hutdown|SIGTERM|[sS]ocket|decorate\(|Worker/.test(text);
}

/** Whether a flag says that something has been started, as it has by the time of the signal. */
export function isStartedFlag(name: string): boolean {
  return (
    /started|running|owned|initiali[sz]ed|connected|listening/i.test(name) &&
    !/shut|stop|clos|drain|exit|clean|dis|terminat/i.test(name)
  );
}

export function isServerName(name: string): boolean {
  return /(^|\.)_?(https?|web|api|app)?_?server$/i.test(name);
}

/** Whether a call of unseen code closes a database or cache. */
export function closesStore(name: string): boolean {
  return (
    /(redis\w*|\bdb|database|pool|prisma|mongo\w*|\borm|dataSource|sequelize|knex)\.(close|end|destroy|disconnect)$|(redis|client|cache|connection)\w*\.quit$|\.\$disconnect$/i.test(
      name,
    ) && !/sub/i.test(name)
  );
}

export function isResourceName(name: string): boolean {
  return /pool|client|^db$|database|redis|cache|store|channel|connection$|conn$|producer|mongo|prisma/i.test(name);
}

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
  const HEALTH = /health|metric|probe|liveness|readiness|readyz|livez|prometheus/i;
  const routes = paths.filter((path) => path !== undefined);
  if (
    routes.length > 0 &&
    routes.every((path) => HEALTH.test(path) || /^\/(ready|live|ping|status)?$/.test(path)) &&
    routes.some((path) => HEALTH.test(path))
  )
    return true;
  const owner = enclosingFunction(site.node);
  const receiver = ts.isCallExpression(site.node)
    ? `${dottedName(site.node.expression)} ${/\w*port\b/gi.exec(site.node.getText().replace(/\bport:/, ''))?.[0]}`
    : '';
  const file = site.node.getSourceFile().fileName.split('/').at(-1);
  return HEALTH.test(`${receiver} ${owner ? declaredName(owner) : ''} ${file}`);
}

/** Whether a timer or loop looks after the process itself, and takes no jobs. */
export function isHousekeeping(site: Site): boolean {
  return /heartbeat|metric|cache|health|ping|clean|stats?\b|refresh|flush|sweep|prune|purge|monitor|gauge|keep-?alive|renew|expir|evict|memory|reconnect/i.test(
    namesAround(site.node),
  );
}

/** Whether a loop takes jobs for as long as the process lives, and is not a retry or a walk over pages. */
export function pullsForEver({ node }: Site): boolean {
  const head = node.getText().slice(0, (node as TS.IterationStatement).statement.pos - node.getStart());
  const mayLeave = runsAny(node, (inner) => ts.isBreakStatement(inner) || ts.isReturnStatement(inner));
  // One that nothing can end, and that speaks of no jobs, keeps something fresh.
  if (!mayLeave && /\((true|;;)\)/.test(head) && !/job|task|queue|message|claim|consum|poll|work/i.test(node.getText()))
    return false;
  return (
    !/[<>]|hasMore|cursor|retr(y|ies)|attempt/i.test(head) &&
    !(
      mayLeave &&
      /cursor|offset|\bpage\b|hasMore|retr(y|ies)|attempt|LIMIT|batchSize/i.test(node.getText()) &&
      !/stop|shut|abort|running/i.test(node.getText())
    )
  );
}

/** Whether a timer is named for taking jobs. Most timers are not, and so are left alone. */
export function startsJobs(site: Site): boolean {
  return /poll|job|dispatch|claim|consume|worker|task|queue/i.test(namesAround(site.node));
}
