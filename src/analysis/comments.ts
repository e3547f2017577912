import { ts, type TS } from '../source/compiler.js';

export interface Comment {
  /** Without its delimiters. */
  readonly text: string;
  readonly isBlock: boolean;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
}

/** A script's comments, in order. Found between tokens, so that text in a string never passes for one. */
export function scriptComments(tree: TS.SourceFile): Comment[] {
  const { text } = tree;
  const comments = new Map<number, Comment>();

  function collect(start: number, end: number, kind: TS.CommentKind): void {
    const isBlock = kind === ts.SyntaxKind.MultiLineCommentTrivia;
    const { line, character } = tree.getLineAndCharacterOfPosition(start);
    const endLine = tree.getLineAndCharacterOfPosition(end).line + 1;
    const inner = text.slice(start + 2, isBlock ? end - 2 : end);
    comments.set(start, { text: inner, isBlock, line: line + 1, column: character + 1, endLine });
  }

  const pending: TS.Node[] = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (ts.isJSDoc(node) || ts.isJsxText(node)) continue;
    if (ts.isToken(node)) {
      ts.forEachTrailingCommentRange(text, node.pos, collect);
      ts.forEachLeadingCommentRange(text, node.pos, collect);
    } else {
      for (const child of node.getChildren(tree).toReversed()) pending.push(child);
    }
  }
  return [...comments.values()];
}

/** The `#` comments of YAML, TOML, a Dockerfile, a Procfile, a unit file or a shell script. */
export function hashComments(text: string): Comment[] {
  return text.split(/\r?\n/).flatMap((written, index) => {
    const mark = [...written.matchAll(/"(?:\\.|[^"\\])*"|'[^']*'|(?<=^|\s)#/g)].find(([match]) => match === '#');
    if (!mark) return [];
    const line = index + 1;
    return [{ text: written.slice(mark.index + 1), isBlock: false, line, column: mark.index + 1, endLine: line }];
  });
}
