import type { Finding } from '../analysis/report.js';
import type { Content } from '../source/disk.js';
import { isSource } from '../source/file-kinds.js';
import { parse } from '../source/parse.js';
import type { Place } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import type { Suppression } from './result.js';
import { hashComments, scriptComments, type Comment } from './comments.js';

const MAY_HOLD_DIRECTIVE = /(?:eslint|drain)-disable/;
const DIRECTIVE = /^(eslint|drain)-(disable-next-line|disable-line|disable|enable)(?:\s+(.*))?$/s;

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
  // In a script, only what ESLint obeys counts. It takes the forms that cover many lines from block comments only.
  if (inScript && (tool !== 'eslint' || (!comment.isBlock && !kind.endsWith('line')))) return [];
  const rules = names.split(',').flatMap((name) => name.trim().replace(/^(['"])(.*)\1$/, '$2') || []);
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

function directiveDisabling(rule: string, place: Place, directives: readonly Directive[]): Directive | undefined {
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
export function suppressionOf(finding: Finding, repository: Repository): Suppression | undefined {
  const lastInFile = new Map([...finding.trace, finding].map(({ place }) => [place.file, place]));
  for (const [file, place] of lastInFile) {
    const directive = directiveDisabling(finding.rule, place, directivesOf(file, repository));
    if (directive) return { kind: 'comment', at: { file, line: directive.comment.line }, reason: directive.reason };
  }
  return undefined;
}
