import type { Check } from './rule.js';

export const forwardStopSignal: Check = {
  name: 'forward-stop-signal',
  description: 'Require the start command to pass the stop signal to Node and wait for it',
  preset: 'recommended',
  auditOnly: true,
  messages: {
    deaf: '`{{command}}` keeps the stop signal from Node: {{cause}}. Each deploy waits out the grace period and then kills the work in flight. {{remedy}}',
    lost: '`{{command}}` keeps the stop signal from Node: {{cause}}. Each deploy kills the work in flight before any handler runs. {{remedy}}',
    cut: '`{{command}}` does not wait for Node to finish: {{cause}}. Each deploy cuts the shutdown short. {{remedy}}',
    twice:
      '`{{command}}` sends Node the stop signal twice: {{cause}}. The second ends the process in the middle of its drain. {{remedy}}',
  },

  inService({ deployment, intakes, signals, diesOfSecondSignal }) {
    const { signalLoss, signalRepeat } = deployment ?? {};
    if (!signalLoss && signalRepeat?.isCertain && diesOfSecondSignal) {
      const { at, command, cause, remedy } = signalRepeat;
      return [{ messageId: 'twice', data: { command, cause, remedy }, at }];
    }
    // A migration or other one-off job has nothing to drain.
    if (!signalLoss || (intakes.length === 0 && signals.size === 0)) return [];
    const { outcome, at, command, cause, remedy } = signalLoss;
    return [{ messageId: outcome, data: { command, cause, remedy }, at }];
  },
};
