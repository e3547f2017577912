/** The names by which a repository's manifests let one file import another. */
import path from 'node:path';
import { memoise } from './memoise.js';
import type { Repository } from './repository.js';

export interface Alias {
  /** As written, perhaps with a `*`. */
  readonly name: string;
  /** The path that it stands for. */
  readonly target: string;
}

type Table = Readonly<Record<string, unknown>>;

/** Every string in a package.json value such as `exports`. */
export function stringsIn(value: unknown): string[] {
  const strings: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === 'string') strings.push(next);
    else if (next && typeof next === 'object') for (const inner of Object.values(next).reverse()) pending.push(inner);
  }
  return strings;
}

export function tableOf(value: unknown): Table {
  return value && typeof value === 'object' ? (value as Table) : {};
}

function aliasesIn(table: unknown, folder: string): Alias[] {
  return Object.entries(tableOf(table)).flatMap(([name, targets]) =>
    stringsIn(targets).map((target) => ({ name, target: path.posix.join(folder, target) })),
  );
}

/** By name, the range of each package that a package.json asks for, for whatever use. */
export const dependenciesOf = memoise((json: Table): Table => {
  const groups = [json.peerDependencies, json.devDependencies, json.optionalDependencies, json.dependencies];
  return Object.assign({}, ...groups.map(tableOf)) as Table;
});

/** The package and range behind a dependency that goes by another name, as with `npm:redis@^4`. */
export function aliasIn(json: Table, alias: string): { name: string; range: string } | undefined {
  const [, name, range = '*'] =
    /^(?:npm|workspace):(@?[a-z][^@]*)(?:@(.+))?$/.exec(String(dependenciesOf(json)[alias])) ?? [];
  return name ? { name, range } : undefined;
}

/** The dependencies that a package takes from a folder, by the names that it gives them. */
export function linksOf(json: Table, folder: string): Alias[] {
  return Object.entries(dependenciesOf(json)).flatMap(([name, range]) => {
    const [, target] = (typeof range === 'string' && /^(?:file|link|portal):(.+?)\/?$/.exec(range)) || [];
    return target ? { name, target: path.posix.join(folder, target) } : [];
  });
}

function packageAliases(json: Table, folder: string): Alias[] {
  const own = aliasesIn({ ...tableOf(json.imports), ...tableOf(json._moduleAliases) }, folder);
  const { name } = json;
  const exported = aliasesIn({ '.': ['.', json.main, json.exports], ...tableOf(json.exports) }, folder).map(
    (alias) => ({
      name: alias.name.startsWith('.') ? String(name) + alias.name.slice(1) : String(name),
      target: alias.target,
    }),
  );
  return [...own, ...linksOf(json, folder), ...(typeof name === 'string' ? exported : [])];
}

function compilerAliases(json: Table, folder: string): Alias[] {
  const { baseUrl, paths } = tableOf(json.compilerOptions);
  return aliasesIn(paths, typeof baseUrl === 'string' ? path.posix.join(folder, baseUrl) : folder);
}

/** All of them, whichever files they hold for. They only show which imports are worth resolving. */
export function aliasesOf(repository: Repository): Alias[] {
  const configs = repository.files.filter((file) => /\/[jt]sconfig[^/]*\.json$/.test(file));
  const read = (file: string): [Table, string] => [tableOf(repository.readJson(file)), path.posix.dirname(file)];
  return [
    ...repository.manifests.flatMap((file) => packageAliases(...read(file))),
    ...configs.flatMap((file) => compilerAliases(...read(file))),
  ];
}
