/** The few lines by which a shutdown stops and awaits work that it cannot name. They go in the one file that needs them, or a new one. */
import path from 'node:path';
import { type TS } from '../../../src/source/compiler.js';
import type { Workspace } from '../../rule.js';
import { insertParagraph, insertion } from '../editing/edits.js';
import { firstAfterImports, isCommonJs, importOf } from '../editing/imports.js';
import { isTypeScript, moduleOf, declarationOf, freshName } from '../editing/names.js';
import type { Part } from '../editing/proposal.js';
import { type Code, styleOf, print } from '../editing/style.js';

const MODULE = 'in-flight';

type Name =
  | 'runningWork'
  | 'trackWork'
  | 'tracked'
  | 'drainWork'
  | 'stopping'
  | 'onStop'
  | 'sleepUntilStop'
  | 'openStreams'
  | 'trackStream'
  | 'endStreams';

interface Helper {
  readonly needs: readonly Name[];
  /** One without is the others' private state. */
  readonly comment?: string;
  /** `«…»` is written only in TypeScript, and `$name` is a helper. */
  readonly code: Code;
}

const HELPERS: Readonly<Record<Name, Helper>> = {
  runningWork: { needs: [], code: ['const $runningWork = new Set«<Promise<unknown>>»();'] },
  trackWork: {
    needs: ['runningWork'],
    comment: 'Makes the shutdown wait for this work.',
    code: [
      'function $trackWork«<T>»(work«: T»)«: Promise<Awaited<T>>» {',
      [
        'const running«: Promise<Awaited<T>>» = Promise.resolve(work).finally(() => $runningWork.delete(running));',
        '$runningWork.add(running);',
        'return running;',
      ],
      '}',
    ],
  },
  tracked: {
    needs: ['trackWork'],
    comment: 'Makes the shutdown wait for each run of a job.',
    code: [
      'function $tracked«<Args extends unknown[], T>»(job«: (...args: Args) => T») {',
      ['return (...args«: Args») => $trackWork(job(...args));'],
      '}',
    ],
  },
  drainWork: {
    needs: ['runningWork'],
    comment: 'Waits for the tracked work, and for any more that it starts.',
    code: [
      'async function $drainWork()«: Promise<void>» {',
      ['while ($runningWork.size > 0) await Promise.allSettled($runningWork);'],
      '}',
    ],
  },
  stopping: {
    needs: [],
    comment: 'Aborted when the shutdown begins.',
    code: ['const $stopping = new AbortController();'],
  },
  onStop: {
    needs: ['stopping', 'trackWork'],
    comment: 'Stops a source of work when the shutdown begins.',
    code: [
      'function $onStop(stop«: () => unknown»)«: void» {',
      ["$stopping.signal.addEventListener('abort', () => $trackWork(stop()));"],
      '}',
    ],
  },
  openStreams: { needs: [], code: ['const $openStreams = new Set«<{ end(): unknown }>»();'] },
  trackStream: {
    needs: ['openStreams'],
    comment: 'Notes a response that stays open until its client leaves.',
    code: [
      "function $trackStream(stream«: { end(): unknown; on(event: 'close', listener: () => void): unknown }»)«: void» {",
      ['$openStreams.add(stream);', "stream.on('close', () => $openStreams.delete(stream));"],
      '}',
    ],
  },
  endStreams: {
    needs: ['openStreams'],
    comment: 'Ends those responses, which would keep the server from closing. Their clients reconnect elsewhere.',
    code: ['function $endStreams()«: void» {', ['for (const stream of $openStreams) stream.end();'], '}'],
  },
  sleepUntilStop: {
    needs: ['stopping'],
    comment: 'A sleep that ends early when the shutdown begins.',
    code: [
      'function $sleepUntilStop(ms«: number»)«: Promise<void>» {',
      [
        'return new Promise((resolve) => {',
        [
          'const wake = ()«: void» => {',
          ['clearTimeout(timer);', "$stopping.signal.removeEventListener('abort', wake);", 'resolve();'],
          '};',
          'const timer = setTimeout(wake, $stopping.signal.aborted ? 0 : ms);',
          "$stopping.signal.addEventListener('abort', wake);",
        ],
        '});',
      ],
      '}',
    ],
  },
};

const NAMES = Object.keys(HELPERS) as Name[];

function withNeeds(names: Iterable<Name>): Name[] {
  const all = new Set(names);
  for (const name of all) for (const need of HELPERS[name].needs) all.add(need);
  return NAMES.filter((name) => all.has(name));
}

function codeOf(name: Name, near: TS.Node, nameOf: (name: Name) => string, lead = ''): Code {
  const fill = (part: string | Code): string | Code =>
    typeof part === 'string'
      ? part
          .replace(/«(.*?)»/g, isTypeScript(near) ? '$1' : '')
          .replace(/\$(\w+)/g, (_, helper: Name) => nameOf(helper))
          .replaceAll("'", styleOf(near).quote)
      : part.map(fill);
  const { comment, code } = HELPERS[name];
  const [first, ...rest] = code.map(fill);
  return [...(comment ? [`// ${comment}`] : []), lead + String(first), ...rest];
}

function paragraphs(parts: readonly Code[]): Code {
  return parts.flatMap((part, index) => (index > 0 ? ['', ...part] : part));
}

function isImported(name: Name, source: TS.SourceFile): boolean {
  return path.posix.basename(moduleOf(name, source) ?? '').startsWith(MODULE);
}

/** Whether an earlier edit has written a helper into a file. */
function isWritten(name: Name, source: TS.SourceFile): boolean {
  const mark = (
    HELPERS[name].comment ? HELPERS[name] : Object.values(HELPERS).find(({ needs }) => needs.includes(name))
  )?.comment;
  return declarationOf(name, source) !== undefined && source.text.includes(`// ${mark}`);
}

function localName(name: Name, source: TS.SourceFile): string {
  return isImported(name, source) || isWritten(name, source) ? name : freshName(name, source);
}

/** Notes which file uses which helper, and then writes them. */
export class Tracker {
  readonly #uses = new Map<TS.SourceFile, Set<Name>>();

  /** `home` is the file of the shutdown, beside which a new one goes. */
  constructor(
    private readonly home: TS.SourceFile,
    private readonly files: Workspace,
  ) {}

  get tracksWork(): boolean {
    return withNeeds([...this.#uses.values()].flatMap((names) => [...names])).includes('trackWork');
  }

  /** Returns what the helper is called there. */
  use(name: Name, near: TS.Node): string {
    const source = near.getSourceFile();
    this.#uses.set(source, (this.#uses.get(source) ?? new Set<Name>()).add(name));
    return localName(name, source);
  }

  /** The code that tells how much work is left, where it needs no import. */
  countAt(near: TS.Node): string | undefined {
    const source = near.getSourceFile();
    return this.tracksWork && this.#isInline && this.#uses.has(source)
      ? `${localName('runningWork', source)}.size`
      : undefined;
  }

  parts(): Part[] {
    const [only] = this.#uses;
    if (!only) return [];
    return this.#isInline ? this.#inline(...only) : this.#inModule();
  }

  get #isInline(): boolean {
    return (
      this.#uses.size === 1 && [...this.#uses.keys()].every((source) => !NAMES.some((name) => isImported(name, source)))
    );
  }

  #inline(source: TS.SourceFile, used: ReadonlySet<Name>): Part[] {
    const missing = withNeeds(used).filter((name) => !isWritten(name, source));
    const first = firstAfterImports(source);
    const code = paragraphs(missing.map((name) => codeOf(name, source, (one) => localName(one, source))));
    return missing.length > 0 ? [{ near: source, edits: first && insertParagraph(first, code) }] : [];
  }

  #inModule(): Part[] {
    const { home, files } = this;
    const sources = [...this.#uses.keys()];
    const isAlike = (source: TS.SourceFile): boolean =>
      files.packageOf(source.fileName) === files.packageOf(home.fileName) &&
      isTypeScript(source) === isTypeScript(home) &&
      isCommonJs(source) === isCommonJs(home);
    if (!sources.every(isAlike)) return [undefined];
    const file = path.posix.join(
      path.posix.dirname(home.fileName),
      MODULE + path.posix.extname(home.fileName).replace(/x$/, ''),
    );
    const imports = [...this.#uses].map(([source, used]) => {
      const names = NAMES.filter((name) => used.has(name) && !isImported(name, source));
      const pairs = names.map((name) => [name, localName(name, source)] as const);
      if (names.some((name) => isWritten(name, source))) return undefined;
      return { near: source, edits: pairs.length > 0 ? importOf(file, pairs, source, sources, files) : [] };
    });
    return [...imports, this.#module(file)];
  }

  /** Makes the new file, or adds what it lacks. */
  #module(file: string): Part {
    const { home } = this;
    const text = this.files.textOf(file);
    const isOurs = text === undefined || NAMES.some((name) => text.includes(`// ${HELPERS[name].comment}`));
    const used = [...this.#uses.values()].flatMap((names) => [...names]);
    const missing = withNeeds(used).filter((name) => !new RegExp(`(const|function) ${name}\\b`).test(text ?? ''));
    const shared: Name[] = missing.filter((name) => HELPERS[name].comment);
    const isRequired = isCommonJs(home);
    const parts = missing.map((name) =>
      codeOf(name, home, (one) => one, shared.includes(name) && !isRequired ? 'export ' : ''),
    );
    if (isRequired && text === undefined) parts.push([`module.exports = { ${shared.join(', ')} };`]);
    else if (isRequired) parts.push(...shared.map((name) => [`module.exports.${name} = ${name};`]));
    const { lineEnd } = styleOf(home);
    const added = (text === undefined ? '' : lineEnd) + print(paragraphs(parts), home, '') + lineEnd;
    return isOurs ? { file, edits: missing.length > 0 ? [insertion(text?.length ?? 0, added)] : [] } : undefined;
  }
}
