/** Which release of a package a program runs with. */
import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { parseDocument } from 'yaml';
import { aliasIn, dependenciesOf, tableOf } from './aliases.js';
import { isFile, readContent, type Content } from './disk.js';
import { parseJsonc } from './json.js';
import { MAX_LOCK_FILE_BYTES } from './limits.js';
import { memoise } from './memoise.js';
import { foldersUpFrom, isInside } from './paths.js';
import type { Repository } from './repository.js';

/** A dependency as a package.json declares it. `folder` is that package's, relative to the lock file. */
interface Dependency {
  readonly name: string;
  readonly range: string;
  readonly folder: string;
}

type LockReader = (text: string, dependency: Dependency) => unknown;

function literally(text: string): string {
  return text.replace(/\W/g, '\\$&');
}

/** The lines that are indented below a heading. Parsing a whole lock file would take longer than the audit. */
function blockUnder(text: string, heading: string, indent = ''): string | undefined {
  const start = new RegExp(`^${indent}${heading}:[^\\n]*\\n`, 'm').exec(text);
  if (!start) return undefined;
  const rest = text.slice(start.index + start[0].length);
  return rest.slice(0, new RegExp(`^ {0,${indent.length}}\\S`, 'm').exec(rest)?.index);
}

function versionInYaml(text = ''): unknown {
  const document = parseDocument(text, { schema: 'failsafe' });
  return document.errors.length === 0 ? document.get('version') : undefined;
}

const inNpmLock: LockReader = (text, { name, folder }) => {
  const entryAt = (key: string): unknown => {
    const start = new RegExp(`"${literally(key)}"\\s*:\\s*(?=\\{)`).exec(text);
    const from = start && start.index + start[0].length;
    // The version comes before any inner object, and the parser makes out as much as it is given.
    return from && tableOf(parseJsonc(text.slice(from, text.indexOf('}', from) + 1)).value).version;
  };
  const keys = [...foldersUpFrom(`/${folder}`)].map((at) => path.posix.join('.', at, 'node_modules', name));
  return keys.map(entryAt).find(Boolean);
};

const inPnpmLock: LockReader = (text, { name, folder }) => {
  // A lock file may begin with a document about pnpm itself, and an old one of a single package has no importers.
  const project = text.slice(text.lastIndexOf('\n---') + 1);
  const importers = blockUnder(project, 'importers');
  const own = importers ? blockUnder(importers, `['"]?${literally(folder || '.')}['"]?`, '  ') : project;
  const indent = importers ? '      ' : '  ';
  const version = versionInYaml(blockUnder(own ?? '', `['"]?${literally(name)}['"]?`, indent));
  // The peers that it was resolved with follow in brackets.
  return typeof version === 'string' ? version.replace(/\(.*/, '') : undefined;
};

const inYarnLock: LockReader = (text, { name, range }) => {
  const block = blockUnder(text, `(?:\\S.*, )?"?${literally(name)}@(?:npm:)?${literally(range)}"?(?:, .*)?`);
  // Yarn 1 writes no colon after a key, so its file is not YAML.
  return /^ {2}version:? "?([^\s"]+)/m.exec(block ?? '')?.[1];
};

const LOCK_FILES: Readonly<Record<string, LockReader>> = {
  'npm-shrinkwrap.json': inNpmLock,
  'package-lock.json': inNpmLock,
  'pnpm-lock.yaml': inPnpmLock,
  'yarn.lock': inYarnLock,
};

/** For as long as a lock file is unchanged, what has been looked up in it. */
const answersFrom = memoise<Content, Map<string, unknown>>(() => new Map());

function lookUp(repository: Repository, file: string, reader: LockReader, dependency: Dependency): unknown {
  const content = repository.read(file);
  const answers = answersFrom(content);
  const key = JSON.stringify(dependency);
  if (!answers.has(key)) {
    const text = content.text ?? (isFile(file) ? readContent(file, MAX_LOCK_FILE_BYTES).text : undefined);
    answers.set(key, text && reader(text, dependency));
  }
  return answers.get(key);
}

/** What is deployed is what the lock file says, so that comes before what happens to be installed. */
function* releasesOf(repository: Repository, name: string, range: string, home: string): Generator<unknown> {
  const folders = [...foldersUpFrom(home)].filter((folder) => folder === home || isInside(repository.root, folder));
  for (const folder of folders)
    for (const [file, reader] of Object.entries(LOCK_FILES))
      yield lookUp(repository, `${folder}/${file}`, reader, { name, range, folder: path.posix.relative(folder, home) });
  for (const folder of folders)
    yield tableOf(repository.readJson(`${folder}/node_modules/${name}/package.json`)).version;
}

/** The release that the lock file or `node_modules` gives to a range that the package in `home` declares. */
export function releaseOf(repository: Repository, name: string, range: string, home: string): string | undefined {
  const isRange = validRange(range) !== null;
  for (const release of releasesOf(repository, name, range, home)) {
    const version = typeof release === 'string' && valid(release);
    // A release that the range rules out is left over from before the range was changed.
    if (version && (!isRange || satisfies(version, range, { includePrerelease: true }))) return version;
  }
  return undefined;
}

/** The release in the lock file, or else the installed one, or else the lowest that package.json allows, unless `isExact`. */
export function versionOf(repository: Repository, name: string, from: string, isExact = false): string | undefined {
  for (const { file, json } of repository.packagesOf(from)) {
    const dependencies = dependenciesOf(json);
    const aliases = Object.keys(dependencies).map((alias) => aliasIn(json, alias));
    const range = dependencies[name] ?? aliases.find((alias) => alias?.name === name)?.range;
    if (typeof range !== 'string') continue;
    const release = releaseOf(repository, name, range, path.posix.dirname(file));
    if (isExact) return release ?? valid(range) ?? undefined;
    return release ?? (validRange(range) !== null && range !== '*' ? minVersion(range)?.version : undefined);
  }
  return undefined;
}
