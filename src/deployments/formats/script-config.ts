import { ts, type TS } from '../../source/compiler.js';
import { BrokenFile } from './broken-file.js';
import { Tree, UNKNOWN } from './tree.js';

const MAX_STEPS = 20_000;
const CHARACTERS_PER_STEP = 64;
const MAX_DEPTH = 60;

type Scope = ReadonlyMap<string, Tree>;

/** Long strings and lists count as work, because each line of a file can double one. */
function sizeInSteps(value: Tree['value']): number {
  if (typeof value === 'string') return Math.floor(value.length / CHARACTERS_PER_STEP);
  return Array.isArray(value) ? value.length : 0;
}

/** What a JavaScript configuration file exports, worked out from its syntax. It is never run: the rest is unknown. */
export function parseScriptConfig(text: string, file: string): Tree {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  const lineOf = (offset: number): number => source.getLineAndCharacterOfPosition(offset).line + 1;
  const [error] = (source as unknown as { parseDiagnostics: readonly TS.DiagnosticWithLocation[] }).parseDiagnostics;
  if (error) throw new BrokenFile('it is not valid JavaScript', lineOf(error.start));
  const functions = new Map<string, TS.FunctionLikeDeclaration>();
  const globals = new Map([['__dirname', new Tree({ file, line: 1 }, file.slice(0, file.lastIndexOf('/')))]]);
  let [steps, depth] = [0, 0];

  function objectOf(node: TS.ObjectLiteralExpression, scope: Scope): Map<string, Tree> {
    return new Map(
      node.properties.flatMap((property): [string, Tree][] => {
        if (ts.isSpreadAssignment(property)) {
          const spread = evaluate(property.expression, scope);
          return spread.value === UNKNOWN ? [[UNKNOWN, spread]] : spread.entries;
        }
        const value = evaluate(ts.isPropertyAssignment(property) ? property.initializer : property.name, scope);
        return [['text' in property.name ? property.name.text : UNKNOWN, value]];
      }),
    );
  }

  function binaryValue({ left, right, operatorToken: { kind } }: TS.BinaryExpression, scope: Scope): Tree['value'] {
    const [first, second] = [evaluate(left, scope).value, evaluate(right, scope).value];
    // A default behind an environment variable counts as the value.
    if (kind === ts.SyntaxKind.BarBarToken || kind === ts.SyntaxKind.QuestionQuestionToken) {
      if (first === UNKNOWN) return left.getText(source).includes('process.env') ? second : UNKNOWN;
      return kind === ts.SyntaxKind.BarBarToken ? first || second : (first ?? second);
    }
    // What a variable may switch on is taken to be on.
    if (kind === ts.SyntaxKind.AmpersandAmpersandToken && left.getText(source).includes('process.env')) return second;
    if (typeof first !== 'number' || typeof second !== 'number')
      return kind === ts.SyntaxKind.PlusToken ? `${String(first)}${String(second)}` : UNKNOWN;
    if (kind === ts.SyntaxKind.PlusToken) return first + second;
    if (kind === ts.SyntaxKind.MinusToken) return first - second;
    return kind === ts.SyntaxKind.AsteriskToken ? first * second : UNKNOWN;
  }

  function callValue(node: TS.CallExpression, scope: Scope): Tree['value'] {
    const callee = node.expression.getText(source);
    const values = node.arguments.map((argument) => evaluate(argument, scope));
    if (/^(Number|String|(Number\.)?parseInt|Object\.freeze)$/.test(callee)) return values[0]?.value;
    if (/^(path\.)?(join|resolve)$/.test(callee)) return values.map((value) => value.text ?? UNKNOWN).join('/');
    const factory = functions.get(callee);
    if (!factory?.body) return UNKNOWN;
    const inner = new Map(globals);
    factory.parameters.forEach(({ name, initializer }, index) => {
      const fallback = initializer ? evaluate(initializer, inner) : new Tree({ file, line: 1 });
      inner.set(name.getText(source), values[index] ?? fallback);
    });
    return (ts.isBlock(factory.body) ? run(factory.body.statements, inner) : evaluate(factory.body, inner)).value;
  }

  function valueOf(node: TS.Node, scope: Scope): Tree['value'] {
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
    if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
    if (ts.isObjectLiteralExpression(node)) return objectOf(node, scope);
    if (ts.isBinaryExpression(node)) return binaryValue(node, scope);
    if (ts.isCallExpression(node)) return callValue(node, scope);
    if (ts.isPropertyAccessExpression(node)) return evaluate(node.expression, scope).get(node.name.text).value;
    if (ts.isIdentifier(node)) return scope.has(node.text) ? scope.get(node.text)!.value : UNKNOWN;
    if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node))
      return evaluate(node.expression, scope).value;
    if (ts.isTemplateExpression(node))
      return node.templateSpans.reduce(
        (joined, span) => joined + (evaluate(span.expression, scope).text ?? UNKNOWN) + span.literal.text,
        node.head.text,
      );
    if (!ts.isArrayLiteralExpression(node)) return UNKNOWN;
    return node.elements.flatMap((element) =>
      ts.isSpreadElement(element) ? evaluate(element.expression, scope).oneOrMany : evaluate(element, scope),
    );
  }

  function evaluate(node: TS.Node, scope: Scope): Tree {
    const at = { file, line: lineOf(node.getStart(source)) };
    if (++depth > MAX_DEPTH) throw new BrokenFile(`it nests past the limit of ${MAX_DEPTH} levels`, at.line);
    const value = valueOf(node, scope);
    steps += 1 + sizeInSteps(value);
    if (steps > MAX_STEPS) throw new BrokenFile(`it computes past the limit of ${MAX_STEPS} steps`, at.line);
    depth--;
    return new Tree(at, value);
  }

  /** The value that a list of statements returns or exports. */
  function run(statements: readonly TS.Statement[], scope: Map<string, Tree>): Tree {
    let result = new Tree({ file, line: 1 }, UNKNOWN);
    for (const node of statements) if (ts.isFunctionDeclaration(node) && node.name) functions.set(node.name.text, node);
    for (const node of statements) {
      if (ts.isVariableStatement(node)) {
        for (const { name, initializer } of node.declarationList.declarations) {
          if (initializer && ts.isArrowFunction(initializer)) functions.set(name.getText(source), initializer);
          else if (initializer) scope.set(name.getText(source), evaluate(initializer, scope));
        }
      } else if ((ts.isReturnStatement(node) || ts.isExportAssignment(node)) && node.expression) {
        return evaluate(node.expression, scope);
      } else if (ts.isExpressionStatement(node) && ts.isBinaryExpression(node.expression)) {
        const target = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(node.expression.left.getText(source));
        const value = target && evaluate(node.expression.right, scope);
        if (value) result = target[1] ? result.with(target[1], value) : value;
      }
    }
    return result.value === UNKNOWN && scope.has('apps') ? result.with('apps', scope.get('apps')!) : result;
  }

  return run(source.statements, globals);
}
