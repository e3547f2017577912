/** Records the shutdown's messages, each at the call that words it. */
import { constants } from 'node:os';
import { suggests } from '../guesses/suggests.js';
import type { Machine } from '../interpreter/machine.js';
import { render } from '../interpreter/render.js';
import { Callable, settledUnknown, type Value } from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import type { Site } from '../source/site.js';
import { descendants, lastName } from '../source/syntax.js';

/** The words that are written out in a call's arguments, longest first. */
const textsIn = memoise((node: TS.Node): string[] => {
  const parts = ts.isCallExpression(node)
    ? node.arguments.flatMap((argument) => descendants(argument, (part) => !ts.isFunctionLike(part)))
    : [];
  return parts
    .flatMap((part) => (ts.isStringLiteralLike(part) || ts.isTemplateLiteralToken(part) ? part.text.trim() : []))
    .filter((text) => !(text in constants.signals))
    .sort((first, second) => second.length - first.length);
});

/** How much of a message is written out in a call's arguments. */
function shareOf(node: TS.Node, message: string): number {
  return textsIn(node).find((text) => message.includes(text))?.length ?? 0;
}

/** Where a message was written: the call that holds most of its words, which may be outside the project's own logger. */
function authorOf(site: Site, message: string): Site {
  let author = { site, share: 0 };
  for (let step: Site | undefined = site, depth = 0; step && depth < 4; step = step.caller, depth++) {
    const share = shareOf(step.node, message);
    if (share > author.share) author = { site: step, share };
  }
  return author.site;
}

/** Whether a message is given any value besides an error, a signal's name or a time. */
const givesDetails = memoise((call: TS.Node): boolean => {
  const isValue = (node: TS.Node): boolean =>
    ts.isIdentifier(node) && !(ts.isPropertyAssignment(node.parent) && node.parent.name === node);
  const isPlain = (node: TS.Node): boolean =>
    (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) && suggests('plainDetail', lastName(node));
  const values = ts.isCallExpression(call)
    ? call.arguments.flatMap((argument) => descendants(argument, (node) => !isPlain(node)))
    : [];
  return values.some((node) => isValue(node) && !isPlain(node) && !isPlain(node.parent));
});

/** Records a message of the shutdown. */
export function noteLog(machine: Machine, args: readonly Value[]): Value {
  const run = machine.shutdownRun;
  if (run) {
    const shown = args.filter((argument) => !(argument instanceof Callable));
    const text = shown.map((argument) => render(argument)).join(' ');
    const site = authorOf(machine.site, text);
    const level = ts.isCallExpression(site.node) ? lastName(site.node.expression) : 'log';
    run.note({ kind: 'log', text, level, isDetailed: givesDetails(site.node) }, site);
  }
  return settledUnknown();
}
