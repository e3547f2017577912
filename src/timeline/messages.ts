/** Reads what a log message claims. */
import type { EventOf } from './timeline.js';

const PAST = 'closed|stopped|shut ?down|terminated|disconnected|exited|ended|finished|completed|drained';
const CLAIM = new RegExp(
  `\\b(completed?|done|finished|drained|successful(ly)?|succeeded|clean (shutdown|exit|stop))\\b|\\b(${PAST})\\b.{0,30}\\b(gracefully|cleanly|properly)\\b|\\b(gracefully|cleanly) (${PAST})\\b|\\ball\\b.{1,40}\\b(${PAST})\\b`,
  'i',
);
/** Words that make a claim a plan, a condition or a denial. */
const NOT_YET =
  /\b(wait\w*|will|until|before|after|when|once|if|not|cannot|could|unable|start\w*|initiat\w*|begin\w*|attempt\w*|trying|receiv\w*|already)\b|\bto (be )?\w*(complete|finish|drain)|n't\b/i;
const OUTCOME =
  /tim(ed?)?[ _-]?out|forc|abandon|incomplete|unfinished|partial|deadline|exceed|expired|with (\S+ )?(error|warning|failure)|fail|remaining|dropp|interrupt/i;
const WHOLE =
  /shut ?down|\bexit\b|graceful|clean ?up|drain|in-?flight|\ball\b|\bevery|\b(server|service|app|application|process|worker|consumer|job|request|task|runtime)s?\b|cleanly|^\W*(done|complete\w*)\W*$/i;
const ONE_STEP =
  /^(?!.*drained).*\b(db|database|redis|mongo\w*|postgres\w*|prisma|pool|cache|producer|telemetry|otel|opentelemetry|tracing|tracer|sentry|metrics|logs?|logger|sdk|browser|cron|timers?)\b/i;

/** A reading of the clock, in seconds or milliseconds. */
const EPOCH_TIME = /\b1\d{9}(\d{3})?\b(\.\d+)?/g;

/** A smaller difference could be that of a count. */
const MIN_ELAPSED_MS = 20;

type Log = EventOf<'log'>;

/** The words of a message, without its fields. */
function wordsOf({ text }: Log): string {
  const message = /\b(?:message|msg|event): ([^,}]*)/.exec(text)?.[1] ?? '';
  return `${text.replace(/\{.*\}/s, ' ')} ${message}`.replace(/[_.]/g, ' ');
}

/** Whether a message says that the shutdown, or its drain, has finished well. */
export function claimsSuccess(log: Log, successWords: readonly string[]): boolean {
  const words = wordsOf(log);
  if (/^(warn|error|fatal)/.test(log.level) && OUTCOME.test(log.text)) return false;
  if (successWords.some((word) => log.text.toLowerCase().includes(word.toLowerCase()))) return true;
  const clauses = words.split(/[,;:!]| [-\u2013\u2014] /);
  const isClaim = (clause: string): boolean => CLAIM.test(clause) && !NOT_YET.test(clause) && !ONE_STEP.test(clause);
  return clauses.some(isClaim) && WHOLE.test(words) && !OUTCOME.test(words) && !ONE_STEP.test(clauses[0] ?? '');
}

/** A message with its durations and times left out, so that two runs can be compared. */
function gistOf({ text }: Log): string {
  return text
    .replace(/\b(\w*(ms|duration|elapsed|took|time|seconds|secs|at))(["':= ]+)[\d.]+/gi, '$1$3#')
    .replace(/[\d.]+ ?(ms|s|secs?|seconds?)\b/g, '#')
    .replace(EPOCH_TIME, '#');
}

/** A number that grows by just the time between two runs' messages is a reading of the clock, whatever its name. */
export function isSameMessage(first: Log, second: Log): boolean {
  if (first.site.node !== second.site.node) return false;
  const [ours, theirs] = [gistOf(first).split(/(\d+)/), gistOf(second).split(/(\d+)/)];
  const isAlike = (part: string, index: number): boolean =>
    part === theirs[index] ||
    (Math.abs(first.at - second.at) > MIN_ELAPSED_MS &&
      Math.abs(Number(part) - Number(theirs[index]) - (first.at - second.at)) < 1);
  return ours.length === theirs.length && ours.every(isAlike);
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
