import { ts, type TS } from './compiler.js';
import type { Content } from './disk.js';
import { installedNameOf } from './installed.js';
import type { Gap } from './place.js';
import type { Repository } from './repository.js';

export type Parsed =
  { readonly source: TS.SourceFile; readonly gap?: never } | { readonly source?: never; readonly gap: Gap };

/** The compiler's complaints about `0755` and `'\033'`, which Node accepts outside strict mode. */
const LEGACY_OCTAL: ReadonlySet<number> = new Set([1121, 1487, 1488, 1489]);

const parsed = new WeakMap<Content, Parsed>();
const packageNames = new WeakMap<TS.SourceFile, string>();

/** The installed package whose code a node is. Undefined for the project's own. */
export function packageAround(node: TS.Node): string | undefined {
  return packageNames.get(node.getSourceFile());
}

/** The compiler's own way makes a list for each node, and takes several times as long. */
function setParents(source: TS.SourceFile): void {
  const pending: TS.Node[] = [source];
  let parent: TS.Node | undefined;
  const adopt = (child: TS.Node): void => {
    (child as { parent?: TS.Node }).parent = parent;
    pending.push(child);
  };
  while ((parent = pending.pop())) ts.forEachChild(parent, adopt);
}

/** JavaScript may hold JSX under any name. */
function scriptKindOf(file: string): TS.ScriptKind {
  if (/\.[cm]?ts$/.test(file)) return ts.ScriptKind.TS;
  return file.endsWith('.tsx') ? ts.ScriptKind.TSX : ts.ScriptKind.JSX;
}

function parseText(file: string, text: string): Parsed {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  let source: TS.SourceFile;
  try {
    source = ts.createSourceFile(file, text, options, false, scriptKindOf(file));
    setParents(source);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return {
      gap: { file, line: 1, unchecked: true, reason: 'The file was not checked: it is nested too deeply to parse.' },
    };
  }
  const { parseDiagnostics } = source as TS.SourceFile & { parseDiagnostics: TS.DiagnosticWithLocation[] };
  const fault = parseDiagnostics.find(({ code }) => !LEGACY_OCTAL.has(code));
  if (!fault) return { source };
  const line = source.getLineAndCharacterOfPosition(fault.start).line + 1;
  const cause = ts.flattenDiagnosticMessageText(fault.messageText, ' ');
  return { gap: { file, line, unchecked: true, reason: `The file was not checked: it does not parse (${cause})` } };
}

/** A file's syntax tree, or the gap that it leaves. The tree is kept for as long as the file is unchanged. */
export function parse(repository: Repository, file: string): Parsed {
  const content = repository.read(file);
  let result = parsed.get(content);
  if (!result) {
    result =
      content.text === undefined
        ? { gap: { file, line: 1, unchecked: true, reason: `The file was not checked: ${content.problem}.` } }
        : parseText(file, content.text);
    parsed.set(content, result);
    const name = installedNameOf(repository.root, file);
    if (name && result.source && !repository.startedPackages.has(name)) packageNames.set(result.source, name);
  }
  return result;
}
