import type { Service } from '../../rules/rule.js';
import type { Edit, Fix } from '../source/edit.js';
import type { Gap, Line, Place } from '../source/place.js';
import type { GraceSource, Shutdown } from '../timeline/shutdown.js';
import type { Intake } from '../timeline/timeline.js';
import type { Verdict } from '../timeline/verdicts.js';

export interface Suggestion {
  readonly messageId: string;
  readonly data: Readonly<Record<string, string>>;
  readonly message: string;
  readonly fix: Fix;
  /** `fix` is all that there is to it, so an editor may offer it. */
  readonly isWhole: boolean;
}

/** One step on the way from the signal to a fault. */
export interface TraceStep {
  readonly place: Place;
  /** The code at that step, on one short line, such as `worker.close()`. */
  readonly label: string;
}

export interface Finding {
  readonly rule: string;
  readonly messageId: string;
  readonly data: Readonly<Record<string, string>>;
  readonly message: string;
  readonly place: Place;
  /** The id of the handler whose code holds the fault. The deployment checks have none. */
  readonly handler: string | undefined;
  /** The ids of all the handlers that it stands for. */
  readonly handlers: readonly string[];
  /** The ids of the services that have the fault. */
  readonly services: readonly string[];
  /** From the registration, through each call, to the fault itself. */
  readonly trace: readonly TraceStep[];
  readonly fix: Fix | undefined;
  /** Why the gate made a suggestion of what would have been the fix. */
  readonly objection?: string;
  readonly suggestions: readonly Suggestion[];
  /** Rehearses the suggestions, while the files are as they were. */
  readonly trial?: () => Tried;
}

/** How a run ends. */
export interface Outcome {
  readonly ending: 'exits' | 'hangs';
  readonly status?: number;
  readonly atMs?: number;
}

export interface StoryStep {
  readonly kind:
    'handler' | 'stop-intake' | 'wait' | 'drain' | 'sleep' | 'watchdog' | 'deadline' | 'cut' | 'close' | 'log' | 'exit';
  readonly label: string;
  readonly at: Line;
  readonly startMs: number;
  /** Undefined if it never ends; equal to `startMs` for an instant. */
  readonly endMs: number | undefined;
  /** How long a wait or drain may last. Absent if it has no bound. */
  readonly boundMs?: number;
  /** What else there is to know of a wait. `cut` is one that the exit does not wait for. */
  readonly remark?: 'unbounded' | 'uncertain' | 'cut';
}

/** One run, as a person would tell it. */
export interface Story {
  /** The code that never finishes, where it is not simply a job. */
  readonly stuckAt?: string;
  readonly steps: readonly StoryStep[];
  readonly outcome: Outcome;
}

/** The three answers for one source of work. */
export interface IntakeSummary extends Pick<Verdict, 'stopped' | 'drained' | 'bounded'> {
  readonly kind: Intake['kind'];
  readonly label: string;
  readonly at: Place;
}

/** What one signal does to one configuration of a service, with all its listeners and hooks. */
export interface Explanation {
  readonly signal: string;
  readonly condition: string | undefined;
  readonly clean: Story;
  readonly stuck: Story;
  /** The intakes whose work is cut off. */
  readonly losses: readonly string[];
}

export interface ServiceSummary {
  readonly id: string;
  readonly entry: string;
  readonly subcommand: string | undefined;
  /** The signals that it is stopped with. */
  readonly signals: readonly string[];
  /** Whether it is seen to listen for each of them. */
  readonly isHandled: boolean;
  readonly handlers: readonly string[];
  readonly intakes: readonly IntakeSummary[];
  readonly worstCaseMs: number | undefined;
  readonly bounded: boolean;
  readonly grace: GraceSource | undefined;
  readonly explanations: () => readonly Explanation[];
}

/** A gap as a job for the user. */
export interface OpenGap extends Gap {
  readonly verdict: NonNullable<Gap['verdict']>;
  /** A sentence that says what closes it. */
  readonly remedy: string;
  /** It is a limit of the analysis, which only a trial by hand closes, and so matters once the service has no errors. */
  readonly canWait: boolean;
  /** The ids of the services whose answer it leaves open. */
  readonly services: readonly string[];
}

/** The answer for each service. */
export interface Answers {
  readonly services: readonly ServiceSummary[];
  /** The entry files of the tools that were passed over. */
  readonly tools: readonly string[];
  readonly gaps: readonly OpenGap[];
}

export interface HandlerSummary {
  readonly intakes: readonly IntakeSummary[];
  /** Stable across edits that only move lines. */
  readonly id: string;
  readonly registrations: readonly Place[];
  readonly signals: readonly string[];
  /** The file whose start-up was rehearsed. Handlers with the same entry run in one process: a service. */
  readonly entry: string;
  /** Sleeps and budgets in sequence. Undefined when a budget's length is unknown. */
  readonly worstCaseMs: number | undefined;
  /** False when some wait can last for ever, so that `worstCaseMs` is only a floor. */
  readonly bounded: boolean;
  readonly grace: GraceSource | undefined;
  /** When all finishes promptly, and when in-flight work is stuck. */
  readonly outcomes: { readonly clean: Outcome; readonly stuck: Outcome };
  readonly stories: { readonly clean: Story; readonly stuck: Story };
}

/** A handler, by its id, in one service that runs it. */
export interface NamedShutdown {
  readonly id: string;
  readonly service: string;
  readonly shutdown: Shutdown;
}

export interface Analysis {
  /** Only the audit asks for these. */
  readonly handlers: () => readonly HandlerSummary[];
  readonly answers: () => Answers;
  /** All that the rehearsals of the handlers could not see, whether or not it changes an answer. */
  readonly gaps: readonly Gap[];
  readonly shutdowns: readonly NamedShutdown[];
  /** The services that start in the files. One with no handler is rehearsed only when a check asks. */
  readonly services: () => readonly { readonly id: string; readonly service: Service }[];
}

export type { Edit, Fix, Gap, GraceSource };

/** The text of each edited file, with what each edit does, or else why no edit passed the gate. */
export type Tried =
  | { readonly texts: ReadonlyMap<string, string>; readonly effects: readonly string[]; readonly objection?: never }
  | {
      readonly texts?: never;
      readonly objection: string;
      /** The search used up its rehearsals, and is not worth making again. */
      readonly isFinal?: boolean;
    };
