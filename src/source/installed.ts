/** Finds the installed packages that are small enough, and have enough to do with a shutdown, to be read like own code. */
import { realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { tableOf } from './aliases.js';
import { isFile, isFolder, readContent } from './disk.js';
import { isSource, looksMinified } from './file-kinds.js';
import { PACKAGE_LIMITS } from './limits.js';
import { memoise, remember } from './memoise.js';
import { exportedTargets, splitSpecifier } from './package-exports.js';
import { foldersUpFrom, isInside, normalise } from './paths.js';
import type { Repository } from './repository.js';
import { specifiersIn } from './specifiers.js';

/** What the engine knows of packages without reading them. */
export interface Acquaintance {
  /** It is described by a model, or belongs to a framework that is. */
  isKnown(specifier: string): boolean;
  /** It is a catalogued server, consumer, client or the like. */
  readonly isCatalogued: (specifier: string) => boolean;
  mayListen(text: string): boolean;
  /** It names SIGTERM, or a library that listens for it. Most packages mean an `AbortSignal` or Ctrl-C by "signal". */
  namesStop(text: string): boolean;
}

/** The scripts that one import of a package loads from it. The first is its entry. */
export interface Reading {
  readonly files: readonly string[];
  /** Those of them, and of the packages that they import, that may listen for a signal. */
  readonly listening: readonly string[];
}

/** It speaks a protocol or runs a program, where one unknown call says more than its code would. */
const DRIVES = /['"](node:)?(net|tls|dgram|dns|child_process|worker_threads)['"]|\.node['"]|\bhttps?\w*\.request\(/;
/** Its listener is for the programs that it runs, as that of a parser of command lines with external subcommands is. */
const FORWARDS = [/['"](node:)?child_process['"]/, /(?<!\bprocess)\.kill\(/];
const WAITS_OR_EXITS = /\bawait\b|\bPromise\b|\bset(Timeout|Interval)\b|\bprocess\.exit\b/;
const ENDS_SOMETHING = /\.(close|stop|shutdown|end|quit|\$?disconnect|destroy)\(/;
const SUFFIXES = ['', '.js', '.cjs', '.mjs', '.json', '/index.js'];

/** The package that a file belongs to, if it is installed below the root or above it. */
export function installedNameOf(root: string, file: string): string | undefined {
  const start = file.lastIndexOf('/node_modules/');
  if (start < 0 || (start < root.length && isInside(root, file))) return undefined;
  return splitSpecifier(file.slice(start + '/node_modules/'.length))[0];
}

function scriptAt(target: string): string | undefined {
  return SUFFIXES.map((suffix) => target + suffix).find(
    (file) => /\.([cm]?js|json)$|(?<!\.d)\.[cm]?ts$/.test(file) && isFile(file),
  );
}

/** Node allows no comments in it, so the quick parser will do. */
function manifestIn(folder: string): Readonly<Record<string, unknown>> {
  try {
    return tableOf(JSON.parse(readContent(`${folder}/package.json`).text ?? ''));
  } catch {
    return {};
  }
}

export class InstalledPackages {
  readonly #scriptAt = remember((target: string) => scriptAt(target) ?? '');
  readonly #realFolder = remember((folder: string) => normalise(realpathSync.native(folder)));
  readonly #mayBeFollowed = remember(
    (specifier: string) => /^[@\w]/.test(specifier) && !isBuiltin(specifier) && !this.acquaintance.isKnown(specifier),
  );
  /** By its real path, since each package of a workspace may have a link of its own to it. */
  readonly #readings = new Map<string, Reading | undefined>();

  constructor(
    private readonly repository: Repository,
    private readonly acquaintance: Acquaintance,
  ) {}

  /** The `node_modules` folders that Node searches from a folder. Most checkouts that are audited have one or none. */
  readonly #stores: (folder: string) => readonly string[] = remember((folder: string) => {
    const [, parent] = foldersUpFrom(folder);
    const store = path.posix.join(folder, 'node_modules');
    const above = parent ? this.#stores(parent) : [];
    return isFolder(store) ? [store, ...above] : above;
  });

  readonly #foldersIn = memoise((stores: readonly string[]) =>
    remember(
      (name: string) => stores.map((store) => `${store}/${name}`).find((one) => isFile(`${one}/package.json`)) ?? '',
    ),
  );

  readonly #storesOf = remember((file: string) => this.#stores(path.posix.dirname(file)));

  /** Whether any package is installed where a file would find it. */
  existFor(file: string): boolean {
    return this.#storesOf(file).length > 0;
  }

  /** Empty if the package is not installed. */
  folderOf(name: string, from: string): string {
    const found = this.#foldersIn(this.#storesOf(from))(name);
    if (found || !installedNameOf(this.repository.root, from)) return found;
    // pnpm puts a package's dependencies beside its real folder.
    return this.#foldersIn(this.#stores(this.#realFolder(path.posix.dirname(from))))(name);
  }

  /** The file behind an import of a package that is followed, or behind a relative import within one. */
  resolve(specifier: string, from: string): string | undefined {
    if (specifier.startsWith('.')) return this.#scriptAt(path.posix.join(from, '..', specifier)) || undefined;
    return this.readingOf(specifier, from)?.files[0];
  }

  /** The other scripts that are loaded along with one of a package that is followed. */
  beside(file: string): readonly string[] {
    const readings = [...this.#readings.values()].filter((reading) => reading?.files.includes(file));
    return [...new Set(readings.flatMap((reading) => reading?.files ?? []))];
  }

  /** Undefined for a package that is not followed. */
  readingOf(specifier: string, from: string): Reading | undefined {
    if (!this.#mayBeFollowed(specifier) || !this.existFor(from)) return undefined;
    const [name, subpath] = splitSpecifier(specifier);
    const folder = this.folderOf(name, from);
    if (!folder) return undefined;
    const key = this.#realFolder(folder) + subpath;
    // Packages that import each other find nothing the second time round.
    if (!this.#readings.has(key)) this.#readings.set(key, undefined).set(key, this.#read(name, folder, subpath));
    return this.#readings.get(key);
  }

  #entryOf(folder: string, subpath: string): string | undefined {
    const { exports, main, name } = manifestIn(folder);
    // It may be installed under an alias.
    if (typeof name === 'string' && this.acquaintance.isKnown(name)) return undefined;
    const plain = subpath ? [`.${subpath}`] : [typeof main === 'string' ? main : 'index', 'index'];
    const targets = exports ? exportedTargets(exports, subpath) : plain;
    return targets.map((target) => scriptAt(path.posix.join(folder, target))).find((file) => file && isSource(file));
  }

  #read(name: string, folder: string, subpath: string): Reading | undefined {
    const { acquaintance } = this;
    const entry = this.#entryOf(folder, subpath);
    const texts = entry && textsFrom(entry);
    if (!texts) return undefined;
    const all = [...texts.values()].join('\n');
    if (FORWARDS.every((pattern) => pattern.test(all)) && !ENDS_SOMETHING.test(all)) return undefined;
    const imports = [...new Set(specifiersIn(all))];
    // A company splits its kit into packages of one scope.
    const scope = name.slice(0, name.indexOf('/') + 1);
    const parts = imports.flatMap((other) => (scope && other.startsWith(scope) && this.readingOf(other, entry)) || []);
    const files = [...texts.keys()];
    const listening = [
      ...(acquaintance.namesStop(all) ? files.filter((file) => acquaintance.mayListen(texts.get(file) ?? '')) : []),
      ...parts.flatMap((part) => part.listening),
    ];
    const isOutside = (other: string): boolean => !other.startsWith('.') && !isBuiltin(other);
    const ownsSomething =
      /\bcreateServer\b/.test(all) || (ENDS_SOMETHING.test(all) && imports.some(acquaintance.isCatalogued));
    const isHelper = all.length <= PACKAGE_LIMITS.helperBytes && !imports.some(isOutside) && WAITS_OR_EXITS.test(all);
    const takesPart = parts.length > 0 || ownsSomething || isHelper;
    return listening.length > 0 || (takesPart && !DRIVES.test(all)) ? { files, listening } : undefined;
  }
}

/** The text of a script and of all that it imports by a relative path. Undefined past the limits. */
function textsFrom(entry: string): Map<string, string> | undefined {
  const texts = new Map([[entry, '']]);
  let bytesLeft: number = PACKAGE_LIMITS.bytes;
  for (const file of texts.keys()) {
    const { text } = readContent(file, bytesLeft);
    if (text === undefined || looksMinified(text)) return undefined;
    texts.set(file, text);
    bytesLeft -= text.length;
    const relative = [...new Set(specifiersIn(text))].filter((specifier) => specifier.startsWith('.'));
    if (relative.length >= PACKAGE_LIMITS.files) return undefined;
    for (const specifier of relative) {
      const next = scriptAt(path.posix.join(file, '..', specifier));
      if (next && isSource(next) && !texts.has(next)) texts.set(next, '');
    }
    if (texts.size > PACKAGE_LIMITS.files) return undefined;
  }
  return texts;
}
