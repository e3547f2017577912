import type { Gap, Line, Place } from '../source/place.js';

/** Replaces a range of one file's text. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** One change to one file. Its edits do not overlap. */
export interface Fix {
  readonly file: string;
  readonly edits: readonly Edit[];
}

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
  readonly suggestions: readonly Suggestion[];
}

/** The grace period that applies to a handler, and where it came from. */
export interface GraceSource {
  readonly ms: number;
  /** A phrase such as "Kubernetes' default for deploy/api.yaml:3" or "the `grace` setting". */
  readonly source: string;
  readonly at: Line | undefined;
}

export interface HandlerSummary {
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
}

export type { Gap };
