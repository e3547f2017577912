import type { Rule } from '../../rules/rule.js';
import type { Finding, Gap, HandlerSummary } from '../analysis/report.js';
import type { Line } from '../source/place.js';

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

export type Suppression =
  { readonly kind: 'comment'; readonly at: Line; readonly reason: string | undefined } | { readonly kind: 'baseline' };

export interface BaselineEntry {
  readonly rule: string;
  readonly file: string;
  readonly code: string;
  readonly count: number;
}

export interface FileChange {
  readonly file: string;
  readonly fixes: number;
  /** A unified diff, made for a dry run only. */
  readonly diff: string | undefined;
}

/** What checking found, sorted by place. */
export interface Checked {
  readonly files: number;
  readonly rules: readonly Rule[];
  readonly handlers: readonly HandlerSummary[];
  readonly problems: readonly Problem[];
  readonly gaps: readonly Gap[];
}

/** The one input of every format. */
export interface AuditResult extends Checked {
  /** The problems that no comment or baseline accepts. */
  readonly problems: readonly Problem[];
  readonly suppressed: readonly Problem[];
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

/** Names a fault without its line, and without the spacing, quotes and trailing marks that a formatter changes. */
export function identityOf(rule: string, file: string, code: string): string {
  return JSON.stringify([rule, file, code.replace(/\s|[;,]\s*$/g, '').replace(/["`]/g, "'")]);
}
