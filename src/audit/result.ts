import type { Rule } from '../../rules/rule.js';
import type { Finding, HandlerSummary, OpenGap, ServiceSummary } from '../analysis/report.js';
import type { Silencer } from '../analysis/suppressions.js';
import type { BaselineEntry } from '../settings/baseline.js';

/** A finding, with what the audit adds to it. */
export interface Problem extends Finding {
  readonly severity: 'warn' | 'error';
  /** The first line of the code at fault: what identifies a finding after its lines have moved. */
  readonly code: string;
  /** The text of the file at fault, as it was analysed. */
  readonly source: string;
  /** Counts from 0 among the problems with this rule, file and code. */
  readonly occurrence: number;
  readonly suppression?: Suppression;
}

export type Suppression = Silencer | { readonly kind: 'baseline' };

export interface FileChange {
  readonly file: string;
  readonly fixes: number;
  /** What each suggestion that was applied to it changes in behaviour. */
  readonly effects: readonly string[];
  /** A unified diff, made for a dry run only. */
  readonly diff: string | undefined;
}

/** What checking found, sorted by place. */
export interface Checked {
  readonly files: number;
  readonly rules: readonly Rule[];
  readonly handlers: readonly HandlerSummary[];
  readonly services: readonly ServiceSummary[];
  readonly tools: readonly string[];
  readonly problems: readonly Problem[];
  readonly gaps: readonly OpenGap[];
  /** The gaps that a comment accepts. */
  readonly silencedGaps: readonly OpenGap[];
}

/** A service with its answer. */
export interface Row extends ServiceSummary {
  readonly verdict: 'safe' | 'faulty' | 'unknown';
  /** Its findings, with those that the baseline accepts. */
  readonly problems: readonly Problem[];
  readonly gaps: readonly OpenGap[];
}

/** The one input of every format. */
export interface AuditResult extends Checked {
  /** The faulty first, and the safe last. */
  readonly services: readonly Row[];
  /** The problems that no comment or baseline accepts. */
  readonly problems: readonly Problem[];
  readonly suppressed: readonly Problem[];
  /** Left out of `gaps` until their services have no errors. */
  readonly deferredGaps: readonly OpenGap[];
  readonly stale: readonly BaselineEntry[];
  readonly changes: readonly FileChange[];
  /** Sentences about the run itself: a fix that was held back, a limit that failed it. */
  readonly notes: readonly string[];
  readonly passed: boolean;
}

export function countBySeverity(problems: readonly Problem[]): { errors: number; warnings: number } {
  const errors = problems.filter((problem) => problem.severity === 'error').length;
  return { errors, warnings: problems.length - errors };
}
