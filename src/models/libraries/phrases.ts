/**
 * Pieces of data that many libraries share. Each is shorthand for what `library.ts` can already say.
 * Throughout the catalogue, a member whose name starts with `#` is for the data's own use: no project calls it.
 */
import type { Call, Condition, Kind, KindName, Member, Members, Ref, Step } from './library.js';

/** Returns at once, with nothing. */
export const NOTHING: Call = {};
/** Returns at once, with a value that we do not model. */
export const READS: Call = { returns: 'unknown' };
export const CHAINS: Call = { returns: 'this' };
/** Settles without waiting for anything outside the process, or belongs to start-up. */
export const RESOLVES: Call = { form: 'promise' };
/** Waits for the other end's reply, but for no work in flight. */
export const ROUND_TRIP: Call = { form: 'promise', steps: [{ flush: 'this' }], returns: 'unknown' };
export const CLOSES: Call = { form: 'promise', steps: [{ close: 'this' }] };
export const CLOSES_EITHER_WAY: Call = { ...CLOSES, form: 'either' };
export const CLOSES_AT_ONCE: Call = { steps: [{ close: 'this', instant: true }] };
export const STOPS: Call = { steps: [{ stop: 'this' }] };
export const DRAINS: Call = { form: 'promise', steps: [{ drain: 'this' }] };
export const STOPS_AND_DRAINS: Call = { form: 'promise', steps: stopAndDrain('this') };
/** Registers a request handler, given last. */
export const ROUTE: Call = { steps: [{ serve: 'this', work: 'arg:fn' }], returns: 'this' };

export const HTTP_VERBS: readonly string[] = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options', 'all'];
export const TERM_AND_INT: Ref = text('SIGTERM SIGINT');

/** The `listen()` of a framework whose application is not itself a server: it makes one. */
export const LISTENS_ON_NEW_SERVER: Call = {
  makes: 'node:http#Server',
  form: 'callback',
  steps: [{ attach: 'parent', to: 'this' }, { start: 'this' }, emitSoon('listening')],
};

export function text(value: string): Ref {
  return { text: value };
}

/** An option, or its default. */
export function option(given: Ref, fallback: Ref): Ref {
  return { first: [given, fallback] };
}

export function each(names: readonly string[], member: Member): Members {
  return Object.fromEntries(names.map((name) => [name, member]));
}

/** Other type names for one kind. */
export function aliases(kind: KindName, names: readonly string[]): Record<string, Kind> {
  return Object.fromEntries(names.map((name) => [name, { extends: kind }]));
}

export function isFalse(value: Ref): Condition {
  return { equals: [value, false] };
}

export function unless(condition: Condition, steps: readonly Step[]): Step {
  return { if: condition, then: [], else: steps };
}

/** Emits after the call has returned, so that a listener added on the next line hears it. */
export function emitSoon(event: string, ...given: readonly Ref[]): Step {
  return { detach: [{ sleep: 0 }, { emit: event, with: given }] };
}

export function stopAndDrain(intake: Ref): Step[] {
  return [{ stop: intake }, { drain: intake }];
}

/** Stops each consumer that was made from a channel, connection or client. */
export function stopPullersOf(owner: Ref): Step {
  return { forEach: { pullersOf: owner }, steps: [{ stop: 'item' }] };
}

/** Stops the intake, and cuts whatever is still in flight at the limit. */
export function drainOrCut(intake: Ref, limit: Ref): Step[] {
  return [{ stop: intake }, { within: limit, steps: [{ drain: intake }], atDeadline: [{ cut: intake }] }];
}

/** As `drainOrCut`, for helpers that track sockets: they take an upgraded socket for an idle one, and end it first. */
export function terminateSockets(server: Ref, limit: Ref): Step[] {
  return [{ endStreams: server }, ...drainOrCut(server, limit)];
}

/** Runs the steps within the limit, then exits: 0 if they finished, 1 if they failed or ran out of time. */
export function exitAfter(limit: Ref, steps: readonly Step[]): Step[] {
  return [{ within: limit, steps: [{ try: steps, catch: [{ exit: 1 }] }], atDeadline: [{ exit: 1 }] }, { exit: 0 }];
}

/** A close that fails when the object has been closed before. */
export function onlyOnce(close: Call, message: string): Call[] {
  return [{ when: { stopped: 'this' }, form: close.form, steps: [{ fail: message }] }, close];
}

/**
 * The `Module` kind of a library that installs one listener however many hooks are registered. Each registration
 * takes the `LISTEN_ONCE` step.
 */
export function sharedListener(signals: Ref, steps: readonly Step[]): Kind {
  const listen: Call = { keeps: { listening: true }, steps: [{ onSignal: signals, handler: false, steps }] };
  return { members: { '#listen': [{ when: { truthy: 'kept:listening' } }, listen] } };
}

export const LISTEN_ONCE: Step = { call: 'module', method: '#listen', waits: 'never' };

/** Exits with the status that a shell shows for a process that the signal has killed. */
export function exitAsSignalled(remark?: string): Step {
  return { if: { equals: ['signal', text('SIGINT')] }, then: [{ exit: 130, remark }], else: [{ exit: 143, remark }] };
}

/** Puppeteer's and Playwright's `launch()`. Each closes the browser on a signal, and exits only on SIGINT. */
export function launchesBrowser(beforeExit: readonly Step[]): Call {
  const exit: Step = { exit: 130, remark: 'Pass `handleSIGINT: false` to `launch()`.' };
  return {
    makes: 'Browser',
    form: 'promise',
    steps: [
      unless(isFalse('arg:0.handleSIGTERM'), [
        { onSignal: text('SIGTERM'), handler: 'incidental', steps: [{ close: 'this', instant: true }] },
      ]),
      unless(isFalse('arg:0.handleSIGINT'), [
        { onSignal: text('SIGINT'), handler: 'incidental', steps: [...beforeExit, exit] },
      ]),
    ],
  };
}

/**
 * The `Module` kind of a scheduler that can shut all its jobs down at once. Each job takes the `REGISTER_JOB` step, and
 * has `JOB_MEMBERS`.
 */
export const JOB_LIST: Kind = { members: { '#add': { keeps: { jobs: { concat: ['kept:jobs', 'arg:0'] } } } } };

export const REGISTER_JOB: Step = { call: 'module', method: '#add', with: ['this'], waits: 'never' };

export const JOB_MEMBERS: Members = {
  '#stop': [{ when: { stopped: 'this' } }, { ...STOPS, keeps: { stoppedWithAll: true } }],
  '#drain': [{ when: { truthy: 'kept:stoppedWithAll' }, ...DRAINS }, NOTHING],
};

/** A job that was stopped before is not waited for. */
export const SHUT_DOWN_JOBS: readonly Step[] = [
  { call: 'module.kept:jobs', method: '#stop', waits: 'never' },
  { call: 'module.kept:jobs', method: '#drain' },
];
