// Each rule's fault, seen in a running program under a real SIGTERM, and gone after the remedy that we offer.
import { cp } from 'node:fs/promises';
import { describe, it } from 'vitest';
import { applySuggestion, audit, inProject, scratchFolder } from './support/product.js';
import { stopProgram, UNDER_LOAD, type Scenario, type Stop } from './support/stop.js';

/** The budget in every program here. */
const BUDGET_MS = 1500;

interface Proof {
  readonly rule: string;
  /** Where its programs are, if not under the rule's name. */
  readonly folder?: string;
  readonly symptom: string;
  readonly scenario: Scenario;
  readonly faulty: (stop: Stop) => boolean;
  /** More than the symptom's absence: a remedy that crashed the program would have that too. */
  readonly cured: (stop: Stop) => boolean;
  readonly remedy?: 'fix' | 'suggestion';
}

const says = (stop: Stop, text: string) => stop.output.includes(text);
const hangs = (stop: Stop) => stop.ending === 'hangs';
const finishesJob = (stop: Stop) => stop.status === 0 && says(stop, 'job finished');
const answersRequest = (stop: Stop) => stop.status === 0 && stop.responseStatus === 200;
const dropsRequest = (stop: Stop) => stop.ending === 'exits' && stop.responseStatus === undefined;
const givesUp = (stop: Stop) => stop.status === 1 && /timed out|did not finish|budget|deadline/i.test(stop.output);

const PROOFS: Proof[] = [
  {
    rule: 'require-drain-timeout',
    symptom: 'one stuck job holds the process until it is killed',
    scenario: { work: 'stuck' },
    faulty: hangs,
    cured: givesUp,
    remedy: 'fix',
  },
  {
    rule: 'no-aborted-budget',
    symptom: 'a job that needed a moment is given no time',
    scenario: { work: 'clean' },
    faulty: (stop) => givesUp(stop) && !says(stop, 'job finished'),
    cured: finishesJob,
    remedy: 'suggestion',
  },
  {
    rule: 'stop-intake-first',
    symptom: 'new jobs keep the drain from ever ending',
    scenario: { work: 'clean' },
    faulty: (stop) => givesUp(stop) && stop.callsAfterSignal > 5,
    cured: finishesJob,
    remedy: 'fix',
  },
  {
    rule: 'no-false-success',
    symptom: 'the log claims a clean drain over an abandoned job',
    scenario: { work: 'stuck' },
    faulty: (stop) => givesUp(stop) && says(stop, 'drained cleanly'),
    cured: (stop) => givesUp(stop) && !says(stop, 'drained cleanly'),
    remedy: 'fix',
  },
  {
    rule: 'budget-within-grace',
    symptom: 'the process is killed before its deadline branch runs',
    scenario: { work: 'stuck' },
    faulty: (stop) => hangs(stop) && !says(stop, 'timed out'),
    cured: givesUp,
    remedy: 'suggestion',
  },
  {
    rule: 'report-abandoned-work',
    symptom: 'a job is abandoned without a word',
    scenario: { work: 'stuck' },
    faulty: (stop) => stop.status === 1 && stop.output === 'stopping\n',
    cured: givesUp,
    remedy: 'fix',
  },
  {
    rule: 'distinct-exit-code',
    symptom: 'a drain that timed out exits 0',
    scenario: { work: 'stuck' },
    faulty: (stop) => stop.status === 0 && says(stop, 'timed out'),
    cured: givesUp,
    remedy: 'fix',
  },
  {
    rule: 'clear-budget-timer',
    symptom: 'a clean stop takes the whole budget',
    scenario: { work: 'clean' },
    faulty: (stop) => finishesJob(stop) && stop.atMs >= BUDGET_MS,
    cured: (stop) => finishesJob(stop) && stop.atMs < BUDGET_MS,
    remedy: 'suggestion',
  },
  {
    rule: 'await-drain',
    symptom: 'the process exits under a running request',
    scenario: { work: 'clean' },
    faulty: dropsRequest,
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'close-resources-last',
    symptom: 'a running request finds its pool closed',
    scenario: { work: 'clean' },
    faulty: (stop) => stop.responseStatus === 500 && says(stop, 'the pool has ended'),
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'no-competing-exit',
    symptom: "one listener's exit cuts the other's drain",
    scenario: { work: 'clean' },
    faulty: dropsRequest,
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'require-drain',
    symptom: 'a running request is dropped',
    scenario: { work: 'clean' },
    faulty: dropsRequest,
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'await-background-work',
    symptom: 'work that a request left behind is lost',
    scenario: { work: 'clean' },
    faulty: (stop) => stop.status === 0 && !says(stop, 'job finished'),
    cured: finishesJob,
    remedy: 'suggestion',
  },
  {
    rule: 'close-streams-first',
    symptom: 'one idle subscriber uses up the budget',
    scenario: { work: 'stuck', client: 'eventStream' },
    faulty: givesUp,
    cured: (stop) => stop.status === 0,
    remedy: 'suggestion',
  },
  {
    rule: 'no-reentrant-shutdown',
    symptom: 'a second signal crashes the first drain',
    scenario: { work: 'clean', secondSignal: true },
    faulty: (stop) => stop.status === 1 && says(stop, 'already stopped') && !says(stop, 'job finished'),
    cured: finishesJob,
    remedy: 'fix',
  },
  {
    rule: 'no-lingering-handle',
    symptom: 'an interval holds a drained process until its watchdog',
    scenario: { work: 'clean' },
    faulty: (stop) => givesUp(stop) && stop.responseStatus === 200,
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'no-unusable-budget',
    symptom: 'seconds that are taken for milliseconds cut a healthy request',
    scenario: { work: 'clean' },
    faulty: (stop) => givesUp(stop) && dropsRequest(stop),
    cured: answersRequest,
    remedy: 'suggestion',
  },
  {
    rule: 'no-crash-in-shutdown',
    symptom: 'the process dies of a TypeError before it has saved its totals',
    scenario: { work: 'clean' },
    faulty: (stop) => stop.status === 1 && says(stop, 'TypeError') && !says(stop, 'totals saved'),
    cured: (stop) => answersRequest(stop) && says(stop, 'totals saved'),
  },
  {
    rule: 'wait-for-load-balancer',
    symptom: 'a request that is routed just after the signal is refused',
    scenario: { work: 'clean', lateRequest: true },
    faulty: (stop) => answersRequest(stop) && stop.lateStatus === undefined,
    cured: (stop) => answersRequest(stop) && stop.lateStatus === 200,
    remedy: 'suggestion',
  },
  {
    rule: 'handle-early-signal',
    symptom: 'a server starts after the signal, and stays until the watchdog',
    scenario: { work: 'clean' },
    faulty: givesUp,
    cured: (stop) => stop.status === 0 && stop.atMs < BUDGET_MS,
  },
  {
    rule: 'no-competing-exit',
    folder: 'no-competing-exit-write',
    symptom: "one listener's exit cuts the other's write",
    scenario: { work: 'clean' },
    faulty: (stop) => stop.status === 0 && !says(stop, 'sessions saved'),
    cured: (stop) => stop.status === 0 && says(stop, 'sessions saved'),
  },
];

const rulesIn = async (dir: string) => (await audit(dir)).findings.map(({ rule }) => rule);

describe.concurrent.each(PROOFS)('$rule', ({ rule, folder = rule, symptom, scenario, faulty, cured, remedy }) => {
  const program = (side: string) => inProject(`fixtures/runtime/${folder}/${side}`);

  it(`under SIGTERM, ${symptom}`, UNDER_LOAD, async ({ expect }) => {
    const stop = await stopProgram(program('faulty'), scenario);
    expect(stop, JSON.stringify(stop)).toSatisfy(faulty);
  });

  it('under SIGTERM, the corrected program is well', UNDER_LOAD, async ({ expect }) => {
    const stop = await stopProgram(program('corrected'), scenario);
    expect(stop, JSON.stringify(stop)).toSatisfy(cured);
  });

  it('is reported in the faulty program alone', async ({ expect }) => {
    expect(await rulesIn(program('faulty'))).toEqual([rule]);
    expect(await rulesIn(program('corrected'))).toEqual([]);
  });

  it.runIf(remedy)(`is cured by our ${remedy}`, UNDER_LOAD, async ({ expect, onTestFinished }) => {
    const copy = await scratchFolder({ onTestFinished });
    await cp(program('faulty'), copy, { recursive: true });
    if (remedy === 'fix') await audit(copy, '--fix', '--budget', `${BUDGET_MS}ms`);
    else await applySuggestion(copy, rule);

    expect(await rulesIn(copy)).toEqual([]);
    const stop = await stopProgram(copy, scenario);
    expect(stop, JSON.stringify(stop)).toSatisfy(cured);
  });
});
