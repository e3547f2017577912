/** Text tests for code that start-up must run in its turn, because it may start intake or add a hook. */
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import type { Content } from '../source/disk.js';
import { memoise } from '../source/memoise.js';
import { descendants, dottedName, enclosingFunction, runsAny } from '../source/syntax.js';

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

const STARTS_WORK = /setInterval\(|\.(subscribe|run|start|work|launch)\(|\bwhile \(/;
/** Calls, one inside another, through which the start of intake is sought. */
const START_DEPTH = 3;

/** The function, method, class or file that a call runs, as far as its name shows. */
function calleeOf(call: TS.CallExpression | TS.NewExpression, parseImport: ParseImport): TS.Node | undefined {
  const source = call.getSourceFile();
  const [first] = call.arguments ?? [];
  const [root = '', member] = dottedName(call.expression).split('.');
  const loads = call.expression.kind === ts.SyntaxKind.ImportKeyword || root === 'require';
  if (loads) return first && ts.isStringLiteralLike(first) ? parseImport(first.text, source.fileName) : undefined;
  if (root === 'this')
    return ts.findAncestor(call, ts.isClassLike)?.members.find(({ name }) => name?.getText() === member);
  const scope = ts.findAncestor(call, (outer) => declarationsOf(outer).has(root));
  const declaration = scope && declarationsOf(scope).get(root);
  const specifier = declaration && ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
  if (!specifier || !ts.isStringLiteral(specifier)) return declaration;
  const file = parseImport(specifier.text, source.fileName);
  return file && (declarationsOf(file).get(root) ?? file);
}

type ParseImport = (specifier: string, from: string) => TS.SourceFile | undefined;

export function mayStartIntake(node: TS.Node, parseImport: ParseImport, depth = 0): boolean {
  if (mentionsEffects(node) || STARTS_WORK.test(node.getText()) || startsIntake(node.getText())) return true;
  const leadsOn = (inner: TS.Node): boolean => {
    const callee = (ts.isCallExpression(inner) || ts.isNewExpression(inner)) && calleeOf(inner, parseImport);
    return callee ? mayStartIntake(callee, parseImport, depth + 1) : false;
  };
  return depth < START_DEPTH && !ts.isSourceFile(node) && descendants(node).some(leadsOn);
}
