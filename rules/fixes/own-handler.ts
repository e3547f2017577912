import { quote, type Remedy } from '../rule.js';
import { offer, tentative } from './editing/proposal.js';
import { newHandler } from './steps/handler.js';

/** A listener in another package cannot name the service's intake, so the service gets a handler of its own. */
export const ownHandler: Remedy = {
  messages: {
    ownHandler: 'On {{signal}}, drain {{intake}} and then exit, in a handler of its own with a watchdog of {{budget}}.',
  },

  propose({ messageId, site, intake }, shutdown, files) {
    if (messageId !== 'swallowed' || !intake) return undefined;
    const [theirs, ours] = [site, intake.site].map(({ node }) => files.packageOf(node.getSourceFile().fileName));
    const { signal } = shutdown.runs;
    const added = theirs === ours ? undefined : newHandler(intake, shutdown, signal);
    return added?.drains
      ? tentative(offer(added.change, 'ownHandler', { signal, intake: quote(intake.site), budget: added.budget }))
      : undefined;
  },
};
