import { lossesOf } from '../src/timeline/losses.js';
import type { Loss } from '../src/timeline/verdicts.js';
import type { Event } from '../src/timeline/timeline.js';
import { firstFault, quote, remarkOn, type Check, type Fault } from './rule.js';

const BY_EVENT: Partial<Record<Event['kind'], string>> = { cancel: 'cancels', enter: 'skips' };

function faultOf({ intake, event, unfinished, held }: Loss): Fault {
  const { site } = event;
  const data = {
    cut: quote(site),
    remark: remarkOn(event),
    intake: quote(intake.site, event.kind === 'exit' ? site : undefined),
    call: quote(unfinished.at ?? intake.site, site),
  };
  const messageId = BY_EVENT[event.kind] ?? 'cuts';
  const ofExit = held.isOvertaken ? 'overtaken' : 'exits';
  return { messageId: event.kind === 'exit' ? ofExit : messageId, data, site, intake, event };
}

export const requireDrain: Check = {
  name: 'require-drain',
  description: 'Require a handler to drain in-flight work before it ends the process',
  preset: 'recommended',
  messages: {
    exits:
      'This ends the process without draining {{intake}}, so every deploy cuts in-flight work off. Stop the intake and wait for its work first.{{remark}}',
    overtaken:
      'What the shutdown waits for loses count when work of {{intake}} overlaps: once a later piece has finished, this ends the process while an earlier one is still at {{call}}. Count each piece in, and out, exactly once.',
    skips:
      'Once this handler has begun, a request that {{intake}} has already accepted leaves out {{call}}, so every deploy drops that work. Set what stops it only after the drain.',
    cancels:
      '{{cut}} aborts {{call}} while it does work that {{intake}} has already taken on, so every deploy drops that work. Stop the intake with one signal, and abort the work with another, at the deadline.',
    cuts: '{{cut}} cuts the work of {{intake}} off at once, so every deploy drops what is in flight. Wait for it first, and cut only at the deadline.{{remark}}',
  },

  inShutdown(shutdown) {
    // A loop that only Ctrl-C ends belongs to a command-line tool.
    const isService = ({ intake: { kind } }: Loss): boolean =>
      kind === 'server' || kind === 'puller' || shutdown.handler.signals.has('SIGTERM');
    return firstFault(lossesOf(shutdown, 'not-drained').filter(isService).map(faultOf));
  },
};
