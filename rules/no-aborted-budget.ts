import { spentBudgetOf } from '../src/timeline/budgets.js';
import { quote, type Check } from './rule.js';

const MESSAGE_IDS = {
  'ends-at-once': 'endsAtOnce',
  'never-fires': 'neverFires',
  'started-early': 'startedEarly',
} as const;

export const noAbortedBudget: Check = {
  name: 'no-aborted-budget',
  description: 'Disallow a shutdown budget that is spent before the wait begins',
  preset: 'recommended',
  messages: {
    endsAtOnce:
      '{{budget}} rests on a signal that is already aborted, so the drain gets no time and each deploy cuts in-flight work off. Make a fresh budget at shutdown.',
    neverFires:
      '{{budget}} waits for a signal that is already aborted, so it never fires and one stuck job holds this process until the platform kills it. Make a fresh budget at shutdown.',
    startedEarly:
      '{{budget}} rests on a clock that started at start-up, so it has run out by the next deploy and the drain gets no time. Make a fresh budget at shutdown.',
  },

  inShutdown(shutdown) {
    const spent = spentBudgetOf(shutdown);
    if (!spent) return [];
    const { event, wait } = spent;
    return [{ messageId: MESSAGE_IDS[event.how], data: { budget: quote(event.site) }, site: event.site, event, wait }];
  },
};
