/** Text tests for code that start-up must run in its turn, because it may start intake or add a hook. */
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import type { Content } from '../source/disk.js';
import { memoise } from '../source/memoise.js';
import { enclosingFunction, runsAny } from '../source/syntax.js';

const HAS_EFFECTS =
  /\.listen\(|createServer\(|new (\w+\.)?(\w*Worker|WebSocketServer|Server|CronJob|Cron)\b|\.(schedule|scheduleJob|process|consume|serve)\(|\bserve\(|\nglobal(This)?\.\w+ =/;

const STARTS_INTAKE = /\.listen\(|\bserve\(|new \w*Worker\(|\b(start|init)\w*(Server|Workers?|Consumers?)\(/;

export const fileHasEffects = memoise(({ text = '' }: Content): boolean => HAS_EFFECTS.test(text));

const mentionsEffects = memoise((node: TS.Node): boolean => HAS_EFFECTS.test(node.getText()));

/** Whether an initialiser has effects itself, or uses a function or class of a file that has some. */
export function initialiserHasEffects(initializer: TS.Expression): boolean {
  const source = initializer.getSourceFile();
  function isDeclaredHere(node: TS.Node): boolean {
    const declaration = ts.isIdentifier(node) && declarationsOf(source).get(node.text);
    return declaration ? ts.isFunctionDeclaration(declaration) || ts.isClassDeclaration(declaration) : false;
  }
  return mentionsEffects(initializer) || (mentionsEffects(source) && runsAny(initializer, isDeclaredHere));
}

export function startsIntake(code: string): boolean {
  return STARTS_INTAKE.test(code);
}

export const startsIntakeAfter = memoise((node: TS.Node): boolean => {
  const body = enclosingFunction(node)?.body;
  return node.parent.parent === body && startsIntake(node.getSourceFile().text.slice(node.end, body.end));
});
