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
  /** From the registration, through each call, to the fault itself. */
  readonly trace: readonly TraceStep[];
  readonly fix: Fix | undefined;
  /** Why the gate made a suggestion of what would have been the fix. */
  readonly objection?: string;
  readonly suggestions: readonly Suggestion[];
}

/** How a run ends. */
export interface Outcome {
  readonly ending: 'exits' | 'hangs';
  readonly status?: number;
  readonly atMs?: number;
}

export interface StoryStep {
  readonly kind:
    'stop-intake' | 'wait' | 'drain' | 'sleep' | 'watchdog' | 'deadline' | 'cut' | 'close' | 'log' | 'exit';
  readonly label: string;
  readonly at: Line;
  readonly startMs: number;
  /** Undefined if it never ends; equal to `startMs` for an instant. */
  readonly endMs: number | undefined;
  /** How long a wait or drain may last. Absent if it has no bound. */
  readonly boundMs?: number;
}

/** One run of a handler, as a person would tell it. */
export interface Story {
  readonly steps: readonly StoryStep[];
  readonly outcome: Outcome;
}

/** The three answers for one source of work. */
export interface IntakeSummary extends Pick<Verdict, 'stopped' | 'drained' | 'bounded'> {
  readonly kind: Intake['kind'];
  readonly label: string;
  readonly at: Place;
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

export interface Analysis {
  /** Only the audit asks for these. */
  readonly handlers: () => readonly HandlerSummary[];
  readonly gaps: readonly Gap[];
  /** Each handler, by its id, in each program that runs it. */
  readonly shutdowns: readonly { readonly id: string; readonly shutdown: Shutdown }[];
  /** The deployed programs among the files. They are rehearsed only when a check asks. */
  readonly services: () => readonly Service[];
}

export type { Edit, Fix, Gap, GraceSource };
