import type { Finding } from './report.js';
import type { Content } from '../source/disk.js';
import { isSource } from '../source/file-kinds.js';
import { parse } from '../source/parse.js';
import type { Gap, Line, Place } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import { hashComments, scriptComments, type Comment } from './comments.js';

const MAY_HOLD_DIRECTIVE = /(?:eslint|drain)-disable/;
const DIRECTIVE = /^(eslint|drain)-(disable-next-line|disable-line|disable|enable)(?:\s+(.*))?$/s;

/** The comment that silences a finding. */
export interface Silencer {
  readonly kind: 'comment';
  readonly at: Line;
  readonly reason: string | undefined;
}

/** What a comment calls a gap. */
const GAP = 'gap';

interface Directive {
  readonly kind: string;
  readonly comment: Comment;
  /** Empty for all rules. */
  readonly rules: readonly string[];
  readonly reason: string | undefined;
}

const directivesByContent = new WeakMap<Content, readonly Directive[]>();

function toDirective(comment: Comment, inScript: boolean): Directive[] {
  const [command = '', ...reason] = comment.text.split(/\s-{2,}\s/);
  const [, tool, kind, names = ''] = DIRECTIVE.exec(command.trim()) ?? [];
  if (kind === undefined) return [];
  let rules = names.split(',').flatMap((name) => name.trim().replace(/^(['"])(.*)\1$/, '$2') || []);
  // In a script, only what ESLint obeys silences a finding. It takes the forms that cover many lines from block comments only.
  if (inScript && tool === 'eslint' && !comment.isBlock && !kind.endsWith('line')) return [];
  if (inScript && tool !== 'eslint') {
    if (!rules.includes(GAP) && (kind !== 'enable' || rules.length > 0)) return [];
    rules = [GAP];
  }
  return [{ kind, comment, rules, reason: reason.join(' -- ').trim() || undefined }];
}

function commentsOf(file: string, repository: Repository): Comment[] {
  if (!isSource(file)) return hashComments(repository.read(file).text ?? '');
  const { source } = parse(repository, file);
  return source ? scriptComments(source) : [];
}

function directivesOf(file: string, repository: Repository): readonly Directive[] {
  const content = repository.read(file);
  let directives = directivesByContent.get(content);
  if (!directives) {
    const comments = MAY_HOLD_DIRECTIVE.test(content.text ?? '') ? commentsOf(file, repository) : [];
    directives = comments.flatMap((comment) => toDirective(comment, isSource(file)));
    directivesByContent.set(content, directives);
  }
  return directives;
}

function directiveDisabling(
  rule: string,
  place: Pick<Place, 'line' | 'column'>,
  directives: readonly Directive[],
): Directive | undefined {
  let open: Directive | undefined;
  for (const directive of directives) {
    const { kind, comment, rules } = directive;
    // A project may load the plugin under any prefix.
    if (rules.length > 0 && !rules.some((name) => name === rule || name.endsWith(`/${rule}`))) continue;
    if (kind === 'disable-line' && comment.line === place.line) return directive;
    if (kind === 'disable-next-line' && comment.endLine + 1 === place.line) return directive;
    const isBefore = comment.line < place.line || (comment.line === place.line && comment.column <= place.column);
    if (isBefore && !kind.endsWith('line')) open = kind === 'disable' ? directive : undefined;
  }
  return open;
}

/**
 * The comment that silences a finding. It may stand at the fault, or where ESLint shows the fault in another file:
 * at the last step of the path in that file.
 */
export function suppressionOf(finding: Finding, repository: Repository): Silencer | undefined {
  const lastInFile = new Map([...finding.trace, finding].map(({ place }) => [place.file, place]));
  for (const [file, place] of lastInFile) {
    const directive = directiveDisabling(finding.rule, place, directivesOf(file, repository));
    if (directive) return { kind: 'comment', at: { file, line: directive.comment.line }, reason: directive.reason };
  }
  return undefined;
}

/** Whether a comment accepts a gap. It has to say `gap`. For a gap about a whole file, it stands at the top. */
export function isSilenced({ file, line, failsRun }: Gap, repository: Repository): boolean {
  if (failsRun) return false;
  const directives = directivesOf(file, repository).filter(
    ({ kind, rules }) => kind === 'enable' || rules.includes(GAP),
  );
  const isAtTop = line === 1 && directives.some(({ kind, comment }) => kind !== 'enable' && comment.line <= 2);
  return isAtTop || directiveDisabling(GAP, { line, column: Infinity }, directives) !== undefined;
}
