import type { Line } from '../../source/place.js';
import { BrokenFile } from './broken-file.js';
import { callFunction, truthOf } from './template-functions.js';
import type { Block, Pipeline, TemplateNode, Term } from './template-syntax.js';
import { Tree, UNKNOWN } from './tree.js';

/** The most work that one template may take, counted in steps and characters. Named templates can call each other. */
const MAX_WORK = 5_000_000;
const STEP = 20;
const GRACE_FIELD = 'terminationGracePeriodSeconds';

/** Stands for whole lines that could not be worked out. */
export const UNKNOWN_LINES = `#${UNKNOWN}`;

export interface Rendered {
  text: string;
  /** For each line of the text, the line of the template or of the values that it came from. */
  readonly origins: Line[];
}

interface Scope {
  readonly dot: Tree;
  /** Boxed, so that an assignment in an inner block reaches the outer one. */
  readonly variables: Map<string, { value: Tree }>;
}

function mentionsGrace(nodes: readonly TemplateNode[]): boolean {
  return nodes.some((node) =>
    node.kind === 'text'
      ? node.text.includes(GRACE_FIELD)
      : node.kind !== 'action' && mentionsGrace([...node.body, ...node.otherwise]),
  );
}

/** Renders the common part of Helm's template language. What is not understood comes out as an unknown value. */
export function renderTemplate(
  template: readonly TemplateNode[],
  root: Tree,
  definitions: ReadonlyMap<string, readonly TemplateNode[]>,
): Rendered {
  const included = new WeakMap<Tree, readonly Line[]>();
  let work = 0;

  function spend(amount: number, at: Line): void {
    if ((work += amount) > MAX_WORK) throw new BrokenFile('its template expands past the limit', at.line);
  }

  function termValue(term: Term, scope: Scope, at: Line): Tree {
    if (typeof term !== 'string') return evaluate(term.pipeline, scope, at).get(...term.fields.split('.').slice(1));
    if (/^["`]/.test(term)) return new Tree(at, term.slice(1, -1).replaceAll('\\n', '\n').replaceAll('\\"', '"'));
    if (/^-?\d+(\.\d+)?$/.test(term)) return new Tree(at, Number(term));
    if (term === 'true' || term === 'false') return new Tree(at, term === 'true');
    if (term === 'nil') return new Tree(at, null);
    const [head = '', ...fields] = term.split('.');
    const start = head === '' ? scope.dot : (scope.variables.get(head)?.value ?? callFunction(head, [], at));
    return start.get(...fields.filter(Boolean));
  }

  function include([name, dot]: readonly Tree[], at: Line): Tree {
    const nodes = definitions.get(name?.text ?? '');
    if (!nodes) return new Tree(at, UNKNOWN);
    const { text, origins } = render(nodes, dot ?? new Tree(at));
    const result = new Tree(origins.at(-1) ?? at, text);
    included.set(result, origins);
    return result;
  }

  function evaluate(pipeline: Pipeline, scope: Scope, at: Line): Tree {
    let piped: Tree | undefined;
    for (const [first = 'nil', ...rest] of pipeline) {
      const args = [...rest.map((term) => termValue(term, scope, at)), ...(piped ? [piped] : [])];
      const origins = piped && included.get(piped);
      const isCall = typeof first === 'string' && args.length > 0 && /^[a-z]/.test(first);
      if (first === 'include' || first === 'template') piped = include(args, at);
      else piped = isCall ? callFunction(first, args, at) : termValue(first, scope, at);
      if (origins && (first === 'indent' || first === 'nindent'))
        included.set(piped, first === 'indent' ? origins : [at, ...origins]);
      spend(STEP + (piped.text?.length ?? 0), at);
    }
    return piped!;
  }

  function write(output: Rendered, text: string, originOf: (line: number) => Line): void {
    text.split('\n').forEach((line, index) => {
      if (index > 0) output.origins.push(originOf(index));
      else if (line.trim() !== '') output.origins[output.origins.length - 1] = originOf(0);
    });
    output.text += text;
  }

  function print(output: Rendered, value: Tree): void {
    const text = value.text ?? (value.exists ? JSON.stringify(value) : '');
    // Unknown lines become a comment, which keeps the YAML whole whether they stand in a map or in a list.
    const startsLine = text.startsWith('\n') || output.text.slice(output.text.lastIndexOf('\n') + 1).trim() === '';
    const isUnknownLines = startsLine && output.text !== '' && text.trim() === UNKNOWN;
    write(
      output,
      isUnknownLines ? text.replace(UNKNOWN, UNKNOWN_LINES) : text,
      (line) => included.get(value)?.[line] ?? value.at,
    );
  }

  function runBlock(block: Block, outer: Scope, output: Rendered): void {
    const value = evaluate(block.pipeline, outer, block.at);
    const truth = truthOf(value);
    if (truth === undefined && mentionsGrace([block]))
      throw new BrokenFile('its grace period depends on a template condition that cannot be worked out', block.at.line);
    const enter = (nodes: readonly TemplateNode[], dot: Tree, values: readonly Tree[]): void => {
      const bound = block.variables.map(
        (name, index) => [name, { value: values.at(index - block.variables.length) ?? value }] as const,
      );
      run(nodes, { dot, variables: new Map([...outer.variables, ...bound]) }, output);
    };
    if (truth === false || (truth === undefined && block.kind !== 'if'))
      return enter(block.otherwise, outer.dot, [value]);
    if (block.kind !== 'range') return enter(block.body, block.kind === 'with' ? value : outer.dot, [value]);
    for (const [key, item] of [...value.entries, ...value.items.entries()])
      enter(block.body, item, [new Tree(item.at, key), item]);
  }

  function run(nodes: readonly TemplateNode[], scope: Scope, output: Rendered): void {
    for (const node of nodes) {
      const { file, line } = node.at;
      spend(STEP + (node.kind === 'text' ? node.text.length : 0), node.at);
      if (node.kind === 'text') write(output, node.text, (index) => ({ file, line: line + index }));
      else if (node.kind !== 'action') runBlock(node, scope, output);
      else {
        const value = evaluate(node.pipeline, scope, node.at);
        const [name] = node.variables;
        if (name === undefined) print(output, value);
        else if (node.declares || !scope.variables.has(name)) scope.variables.set(name, { value });
        else scope.variables.get(name)!.value = value;
      }
    }
  }

  function render(nodes: readonly TemplateNode[], dot: Tree): Rendered {
    const output = { text: '', origins: [nodes[0]?.at ?? dot.at] };
    run(nodes, { dot, variables: new Map([['$', { value: dot }]]) }, output);
    return output;
  }

  return render(template, root);
}
