/** A setting that nothing gives may switch a role, a driver or a feature on. Each such way to start is a configuration. */

import { suggests } from '../guesses/suggests.js';
import { Machine } from '../interpreter/machine.js';
import type { Question } from '../interpreter/seam.js';
import { ClassValue, Unknown, type Value } from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { LEADS } from './program.js';
import { fails, givesUp, goesOn } from './phases/branches.js';

const MAX_SUBJECT = 60;
const MAX_PHRASES = 3;

/** A value of a setting: a literal's code, `true` or `false` for a switch, or a place in a table. */
export interface Assumption {
  /** The code that reads the setting. The same code gives the same answer everywhere. */
  readonly subject: string;
  readonly value: string;
  /** The setting has any value but that. */
  readonly isNot?: boolean;
  /** It picks from a table, and so may change what the shutdown calls without starting anything. */
  readonly isEntry?: boolean;
}

export type Configuration = ReadonlyMap<string, Assumption>;

/** A way that start-up did not go. */
export interface Alternative extends Assumption {
  /** It only gets past an early return, which matters if start-up found nothing to run. */
  readonly onlyGoesOn: boolean;
  /** The condition that decided it, if one did. */
  readonly test?: TS.Node;
}

function subjectOf(node: TS.Node): string {
  return node.getText().replace('this.', '');
}

function literalOf(node: TS.Expression): string {
  return ts.isStringLiteralLike(node) ? `'${node.text}'` : node.getText();
}

/** What it takes for a test to hold. */
function assumptionFor(test: TS.Node, holds: boolean): Assumption {
  const operator = ts.isBinaryExpression(test) ? test.operatorToken.getText() : '';
  if (!ts.isBinaryExpression(test) || !['==', '===', '!=', '!=='].includes(operator))
    return { subject: subjectOf(test), value: 'true', isNot: !holds };
  const [subject, value] = ts.isLiteralExpression(test.left) ? [test.right, test.left] : [test.left, test.right];
  return { subject: subjectOf(subject), value: literalOf(value), isNot: operator.startsWith('!') === holds };
}

/** Whether a test holds in the configuration that is being checked, if that says. */
export function assumedTruth({ program: { configuration }, startup }: Machine, test: TS.Node): boolean | undefined {
  if (configuration.size === 0) return undefined;
  const asked = assumptionFor(test, true);
  const known = configuration.get(asked.subject);
  if (!known || (known.isNot && known.value !== asked.value)) return undefined;
  startup.noteAssumed(test);
  const isSet = asked.value === 'true' && !known.isNot;
  return (isSet || (known.value === asked.value && !known.isNot)) !== Boolean(asked.isNot);
}

/** Whether start-up tests a setting that nothing gives, and not the data that it works on. */
function isOpenSetting({ run, startup }: Machine, { facts }: Unknown, test: TS.Node): boolean {
  return (
    !run && !startup.isOver && !facts.isGiven && (facts.likely !== undefined || suggests('setting', test.getText()))
  );
}

/** The code that runs only if a branch goes one way: that arm and, where the other leaves, the rest of the block. */
function codeAfter(arm: TS.Node | undefined, other: TS.Node | undefined): TS.Node[] {
  const choice = (arm ?? other)?.parent;
  const { statements = [] } = (goesOn(other) ? {} : (choice?.parent ?? {})) as Partial<TS.Block>;
  return [...(arm ? [arm] : []), ...[...statements].filter(({ pos }) => pos >= (choice?.end ?? Infinity))];
}

/** Start-up has answered a question one way. Notes the other, if it may lead to intake or a handler. */
export function noteOtherArm(machine: Machine, { value, node, choice, isNegated }: Question, answer: boolean): void {
  if ('loop' in choice || !isOpenSetting(machine, value, node)) return;
  const [taken, other] =
    answer !== isNegated ? [choice.whenTrue, choice.whenFalse] : [choice.whenFalse, choice.whenTrue];
  if (fails(other) || givesUp(machine, other)) return;
  const starts = codeAfter(other, taken).some(
    (code) => machine.program.mayStartIntake(code) || machine.program.leadOf(code) !== LEADS.nowhere,
  );
  if (starts || !goesOn(taken))
    machine.startup.noteAlternative({ ...assumptionFor(node, !answer), onlyGoesOn: !starts, test: node });
}

/** The clause that the configuration picks, if it picks one. Notes the others that may lead to intake. */
export function assumedClause(machine: Machine, value: Unknown, clauses: readonly TS.Node[]): number | undefined {
  const choice = clauses[0]?.parent.parent as TS.SwitchStatement | undefined;
  if (!choice) return undefined;
  const subject = subjectOf(choice.expression);
  const values = clauses.map((clause) => (ts.isCaseClause(clause) ? literalOf(clause.expression) : 'anything else'));
  const known = machine.program.configuration.get(subject);
  if (known && !known.isNot)
    return values.includes(known.value) ? values.indexOf(known.value) : values.indexOf('anything else');
  if (machine.notes.phase === 'startup' && isOpenSetting(machine, value, choice.expression))
    for (const [index, clause] of clauses.entries())
      if (machine.program.mayStartIntake(clause))
        machine.startup.noteAlternative({ subject, value: values[index] as string, onlyGoesOn: false });
  return undefined;
}

/** Which of some classes, or of their names, start-up picks by a name that it cannot know, as it does for a driver. */
export function assumedEntry(machine: Machine, lookup: TS.Node, entries: readonly Value[]): Value {
  const subject = subjectOf(lookup);
  const names = entries.map((entry, index) => (typeof entry === 'string' ? `'${entry}'` : `entry ${index + 1}`));
  const known = machine.program.configuration.get(subject);
  if (known) return entries[names.indexOf(known.value)];
  const isDriver = (entry: Value): boolean =>
    ts.isCallExpression(lookup) ? typeof entry === 'string' : entry instanceof ClassValue;
  if (!machine.run && entries.length > 1 && entries.every(isDriver))
    for (const value of names) machine.startup.noteAlternative({ subject, value, isEntry: true, onlyGoesOn: false });
  return undefined;
}

/** As a finding names it. */
export function describeConfiguration(configuration: Configuration): string {
  const phrases = [...configuration.values()].map(({ subject, value, isNot }) => {
    const state = value === 'true' ? 'set' : value;
    return `\`${subject
      .replace('process.env.', '')
      .replaceAll('`', "'")
      .slice(0, MAX_SUBJECT)}\` is ${isNot ? 'not ' : ''}${state}`;
  });
  return phrases.slice(0, MAX_PHRASES).join(' and ') + (phrases.length > MAX_PHRASES ? ', among others' : '');
}
