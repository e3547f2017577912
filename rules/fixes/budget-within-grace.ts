import { ts, type TS } from '../../src/source/compiler.js';
import type { Edit } from '../../src/source/edit.js';
import { keyOf, nodesOf, type Site } from '../../src/source/site.js';
import { declaredName, descendants, isFunction } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import { roundMs, worstCaseOf } from '../../src/timeline/worst-case.js';
import type { Proposal, Remedy } from '../rule.js';
import { roomOf, timersOf } from './editing/budget.js';
import { argumentsOf, isLog } from './editing/calls.js';
import { replacement } from './editing/edits.js';
import { declarationOf, isExported, mentionsOf, usesOf } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { firstOf, offer, tentative } from './editing/proposal.js';
import { statementOf } from './editing/statements.js';

/** The most constants to follow from an argument to its number. */
const MAX_CONSTANTS = 3;

/** The most numbers to try where none is seen to be the one. */
const MAX_GUESSES = 3;

function numberIn(node: TS.Node): number | undefined {
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.AsteriskToken) return undefined;
  return (numberIn(node.left) ?? NaN) * (numberIn(node.right) ?? NaN);
}

/** Whether a declaration is a parameter whose default may go unused. */
function isOverridden(declaration: TS.Node | undefined): boolean {
  if (!declaration || !ts.isParameter(declaration)) return false;
  const owner = declaration.parent;
  const index = owner.parameters.indexOf(declaration);
  return mentionsOf(declaredName(owner) ?? '', owner).some(
    ({ parent }) => argumentsOf(ts.isPropertyAccessExpression(parent) ? parent.parent : parent).length > index,
  );
}

/** Where some code gets a length from: a number in it, or behind a constant or a default that nothing else relies on. */
function numberBehind(ms: number, code: TS.Node, depth = 0): TS.Node | undefined {
  if (isFunction(code) || depth > MAX_CONSTANTS) return undefined;
  return firstOf(
    descendants(code, (node) => !isFunction(node)),
    (node) => {
      if (numberIn(node) === ms) return node;
      if (!ts.isIdentifier(node)) return undefined;
      const declaration = declarationOf(node.text, node);
      const value = (declaration as TS.HasExpressionInitializer | undefined)?.initializer;
      if (!value || usesOf(node).some((use) => use !== node && !isLog(statementOf(use)))) return undefined;
      if (isExported(declaration as TS.Declaration) || isOverridden(declaration)) return undefined;
      return numberBehind(ms, value, depth + 1);
    },
  );
}

/** Two budgets may share one helper's timer. */
function isSameCall(first: Site, second: Site): boolean {
  return keyOf(first, Infinity) === keyOf(second, Infinity);
}

/** Every number of that size in the files on the way to a site, for a rehearsal to try. A setting's default may be a string. */
function numbersAround(ms: number, site: Site): TS.Node[] {
  const sources = new Set([...nodesOf(site)].map((node) => node.getSourceFile()));
  const isIt = (node: TS.Node): boolean =>
    numberIn(node) === ms || (ts.isStringLiteral(node) && node.text === String(ms));
  return [...sources].flatMap((source) => descendants(source).filter((node) => isIt(node) && !isIt(node.parent)));
}

/** A comment beside a number often says the same in seconds. */
function rewritten(number: TS.Node, from: number, to: number): Edit[] {
  const old = number.getText();
  const digits = old.includes('_') ? to.toLocaleString('en-US').replaceAll(',', '_') : String(to);
  const edit = replacement(number, ts.isStringLiteral(number) ? old.replace(/\d+/, digits) : digits);
  const [rest = ''] = number.getSourceFile().text.slice(number.end).split('\n', 1);
  const lead = new RegExp(`^(.*//.*?\\b)${from / 1000} ?s`).exec(rest)?.[1];
  if (lead === undefined) return [edit];
  const start = number.end + lead.length;
  return [edit, { start, end: start + String(from / 1000).length, text: String(to / 1000) }];
}

export const budgetWithinGrace: Remedy = {
  messages: { shorten: 'Shorten this from {{from}} to {{to}}.' },

  *propose({ site }, shutdown) {
    const [worst, room] = [worstCaseOf(shutdown), roomOf(shutdown)];
    const part = worst?.parts.find((one) => one.site === site);
    if (!worst || !part || room === undefined) return;
    const from = roundMs(part.to - part.from);
    const to = from - (worst.ms - room);
    // Once this one is shorter, another budget that runs alongside it would be the one at fault.
    const hasRival = timersOf(shutdown).some(
      ({ armed, delayMs, repeats }) => !isSameCall(armed.site, site) && !repeats && delayMs >= to && delayMs > room,
    );
    // A pause before the drain is as long as something outside needs, and all the room for it would leave the drain none.
    const isPause = shutdown.runs.clean.waits.some(({ begin }) => begin.cause?.timer.armed.site.node === site.node);
    const given = pathOf(site, shutdown.handler).toReversed().flatMap(argumentsOf);
    if (to <= 0 || isPause) return;
    const data = { from: formatDuration(from), to: formatDuration(to) };
    const shorten = (number: TS.Node): Proposal | undefined =>
      offer({ near: number, edits: rewritten(number, from, to) }, 'shorten', data);
    const own = firstOf(given, (argument) => numberBehind(from, argument));
    if (own) yield hasRival ? tentative(shorten(own)) : shorten(own);
    else for (const number of numbersAround(from, site).slice(0, MAX_GUESSES)) yield tentative(shorten(number));
  },
};
