import { ts, type TS } from '../../src/source/compiler.js';
import { type Site, nodesOf } from '../../src/source/site.js';
import { contains } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import type { Intake } from '../../src/timeline/timeline.js';
import { startsOwnJobs } from '../../src/timeline/work.js';
import type { Service, Proposal, Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { argumentsOf, receiverOf } from './editing/calls.js';
import { insertAfter, together, insertBefore } from './editing/edits.js';
import { isAlwaysSet, mayHoldStreams } from './editing/intakes.js';
import { isTypeScript, isDeno, globalAt } from './editing/names.js';
import { type Change, offer, tentative } from './editing/proposal.js';
import { statementOf, siblingsOf } from './editing/statements.js';
import { literal } from './editing/style.js';
import { budgetConstant, watchdogCode } from './editing/watchdog.js';
import { listenToo } from './steps/listening.js';
import { nameAtStart, stopExpression } from './steps/stopping.js';

function limitsOf({ deployment, settings }: Service): Pick<Shutdown, 'grace' | 'settings'> {
  const { grace } = deployment ?? {};
  const given = settings.graceMs === undefined ? undefined : { ms: settings.graceMs, at: undefined, source: '' };
  const known = given ?? (grace && { ms: grace.ms, at: grace.at, source: `under ${grace.platform}` });
  return { settings, grace: known && { ...known, isStated: false } };
}

/** NestJS drains its own server and runs its hooks, once it is told to listen. */
function enableHooks({ node }: Site): Change | undefined {
  const app = receiverOf(node);
  if (!app || !node.getSourceFile().text.includes('NestFactory')) return undefined;
  return { near: node, edits: insertBefore(statementOf(node), [`${app.getText()}.enableShutdownHooks();`]) };
}

function needsOnlyDrainOf(intake: Intake, { intakes, deployment }: Service): boolean {
  return intakes.length === 1 && !mayHoldStreams(intake) && !deployment?.lateRouter;
}

/** Writes a handler after the code that starts an intake. It drains that intake if it can name it. */
function newHandler(intake: Intake, service: Service, signal: string): Proposal | undefined {
  const named = startsOwnJobs(intake) ? undefined : nameAtStart(intake);
  const outermost = [...nodesOf(intake.site)].at(-1) as TS.Node;
  const isInPlace =
    named !== undefined && siblingsOf(named.statement).length > 0 && !ts.isReturnStatement(named.statement);
  const anchor = isInPlace
    ? named.statement
    : outermost.getSourceFile().statements.find((one) => contains(one, outermost));
  const limits = limitsOf(service);
  const budget = budgetFor(limits);
  if (!anchor || !budget || isDeno(anchor)) return undefined;
  const mayBeUnset = named?.holder !== undefined && isTypeScript(anchor) && !isAlwaysSet(named.holder);
  const stop = isInPlace ? stopExpression(intake, named.name, anchor, mayBeUnset) : undefined;
  const { name: limit, edits } = budgetConstant(budget.ms, limits, [anchor]);
  const process = globalAt('process', anchor);
  const handler = [
    '',
    `${process}.once(${literal(signal, anchor)}, ${stop ? 'async ' : ''}() => {`,
    [
      ...watchdogCode({ limit, holdsProcess: false }, anchor),
      ...(stop ? [`await ${stop};`] : []),
      `${process}.exit(0);`,
    ],
    '});',
  ];
  const change = { near: anchor, edits: together(edits, stop ? named?.edits : [], insertAfter(anchor, handler)) };
  const proposal = offer(change, 'addHandler', { signal, budget: formatDuration(budget.ms) });
  return stop && needsOnlyDrainOf(intake, service) ? proposal : tentative(proposal);
}

export const handleStopSignal: Remedy = {
  messages: {
    listenToo: 'Run the same listener on {{signal}}.',
    enableHooks: 'Have NestJS drain its server and run its shutdown hooks on {{signal}}.',
    addHandler: 'On {{signal}}, wait for the work in flight and then exit, under a watchdog of {{budget}}.',
  },

  *proposeForService({ messageId, site }, service) {
    const { signal, registrations, intakes } = service;
    const intake = intakes.find((one) => one.site === site);
    if (!signal || !site || !intake || messageId === 'onlyWorkers') return;
    const others = registrations.filter((node) => /^.SIG(INT|TERM).$/.test(argumentsOf(node)[0]?.getText() ?? ''));
    if (others.length > 0)
      yield offer(
        others.map((node) => listenToo(node, signal)),
        'listenToo',
        { signal },
      );
    yield tentative(offer(enableHooks(site), 'enableHooks', { signal }));
    yield newHandler(intake, service, signal);
  },
};
