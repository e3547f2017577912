import type { Site } from '../../src/source/site.js';
import type { Intake } from '../../src/timeline/timeline.js';
import type { Service, Remedy } from '../rule.js';
import type { Limits } from './editing/budget.js';
import { argumentsOf, receiverOf } from './editing/calls.js';
import { insertBefore } from './editing/edits.js';
import { mayHoldStreams } from './editing/intakes.js';
import { type Change, offer, tentative } from './editing/proposal.js';
import { statementOf } from './editing/statements.js';
import { newHandler } from './steps/handler.js';
import { listenToo } from './steps/listening.js';

function limitsOf({ deployment, settings }: Service): Limits {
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
    const added = newHandler(intake, limitsOf(service), signal);
    const proposal = added && offer(added.change, 'addHandler', { signal, budget: added.budget });
    yield added?.drains && needsOnlyDrainOf(intake, service) ? proposal : tentative(proposal);
  },
};
