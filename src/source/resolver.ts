import { realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { aliasIn, linksOf, stringsIn, tableOf } from './aliases.js';
import { buildOutputOf } from './build-output.js';
import { ts, type TS } from './compiler.js';
import { isFile } from './disk.js';
import { isSource } from './file-kinds.js';
import { installedNameOf, type InstalledPackages } from './installed.js';
import { exportedTargets, splitSpecifier } from './package-exports.js';
import { memoise, once, remember } from './memoise.js';
import { foldersUpFrom, isInside, normalise } from './paths.js';
import type { Package, Repository } from './repository.js';

const OUTPUT_FOLDER = /(^|\/)(dist|build|lib|out)(\/(esm|cjs|src|types))?(?=\/|$)/;

const linksIn = memoise(({ file, json }: Package) => linksOf(json, path.posix.dirname(file)));

/** Finds the file behind an import. For the project's own it needs no `node_modules` and no build. */
export class Resolver {
  readonly #repository: Repository;
  readonly #host: TS.ModuleResolutionHost & TS.ParseConfigHost;
  /** By specifier, what has been found from a folder, or under some options. */
  readonly #resolvedUnder = remember<string | TS.CompilerOptions, Map<string, string | undefined>>(() => new Map());
  readonly #resolvedIn = remember((file: string) => {
    const folder = path.posix.dirname(file);
    // A name that is not relative means the same throughout a package and a tsconfig.
    return { relative: this.#resolvedUnder(folder), named: once(() => this.#resolvedUnder(this.#optionsOf(folder))) };
  });
  readonly #options = new Map<string, TS.CompilerOptions>();
  #workspaces: Map<string, string> | undefined;

  constructor(
    repository: Repository,
    private readonly installed: InstalledPackages,
  ) {
    this.#repository = repository;
    this.#host = {
      useCaseSensitiveFileNames: true,
      fileExists: (file) => !file.endsWith('.d.ts') && this.#exists(file),
      directoryExists: (folder) => !folder.includes('/node_modules'),
      readFile: (file) => repository.read(file).text,
      readDirectory: () => [],
    };
  }

  /** Undefined for a package that is not followed, one of Node's modules, or a file that is not there. */
  resolve(specifier: string, from: string): string | undefined {
    if (installedNameOf(this.#repository.root, from)) return this.installed.resolve(specifier, from);
    const { relative, named } = this.#resolvedIn(from);
    const resolved = specifier.startsWith('.') ? relative : named();
    if (!resolved.has(specifier)) resolved.set(specifier, this.#find(specifier, from));
    return resolved.get(specifier);
  }

  #find(specifier: string, from: string): string | undefined {
    const own = this.#asWritten(this.#search(specifier, from), from);
    return own ?? (specifier.startsWith('.') ? undefined : this.installed.resolve(specifier, from));
  }

  /** A build that happens to be on the disk gives way to its source, so that a result does not depend on it. */
  #asWritten(file: string | undefined, from: string): string | undefined {
    const repository = this.#repository;
    if (!file || !isSource(file) || repository.isOwn(file) || !repository.isOwn(from)) return file;
    const stem = file.slice(repository.root.length).replace(/\.js$/, '');
    const guesses = [
      repository.root + stem.replace(OUTPUT_FOLDER, '$1src'),
      ...this.#compiledFrom(repository.root + stem),
    ];
    const sources = guesses.map(
      (guess) => this.#byCompiler(guess, from) ?? this.#byCompiler(guess.replace(/\.[cm]js$/, ''), from),
    );
    return sources.find((source) => source && source !== from && repository.isOwn(source)) ?? file;
  }

  #exists(file: string): boolean {
    // The listing leaves out what git ignores, and misses a file made since it was taken.
    return this.#repository.has(file) || (!file.includes('/node_modules/') && isFile(file));
  }

  #search(specifier: string, from: string): string | undefined {
    if (isBuiltin(specifier)) return undefined;
    if (!specifier.startsWith('.')) {
      const aliased = this.#mayBeAlias(specifier, from) ? this.#byCompiler(specifier, from) : undefined;
      return (
        aliased ??
        this.#inSvelteLib(specifier, from) ??
        this.#byModuleAlias(specifier, from) ??
        this.#inWorkspace(specifier, from)
      );
    }
    const target = path.posix.join(path.posix.dirname(from), specifier);
    // Nearly every import is one of these, and the compiler's own search costs a hundred times more.
    const usual = [target, `${target}.ts`, target.replace(/\.js$/, '.ts'), `${target}.js`].find(
      (file) => isSource(file) && this.#repository.has(file),
    );
    return (
      usual ??
      this.#byCompiler(specifier, from) ??
      this.#sourceOfOutput(target, from) ??
      this.#inPackage(target.replace(/\/$/, ''), '', from)
    );
  }

  /** Most names that are not relative are other packages, for which the compiler would search long and in vain. */
  #mayBeAlias(specifier: string, from: string): boolean {
    const { baseUrl, paths = {} } = this.#optionsOf(path.posix.dirname(from));
    if (baseUrl !== undefined || path.isAbsolute(specifier)) return true;
    const [owner] = this.#repository.packagesOf(from);
    const prefixes = ['#', String(owner?.json.name), ...Object.keys(paths).map((alias) => alias.replace(/\*.*/, ''))];
    return prefixes.some((prefix) => specifier.startsWith(prefix));
  }

  #byCompiler(specifier: string, from: string): string | undefined {
    const options = this.#optionsOf(path.posix.dirname(from));
    const { resolvedModule } = ts.resolveModuleName(specifier, from, options, this.#host);
    return resolvedModule && this.#withoutLinks(resolvedModule.resolvedFileName);
  }

  /** As in Node, a file reached through a linked folder is one module. A loop of links would give it endless names. */
  #withoutLinks(file: string): string {
    if (this.#repository.has(file)) return file;
    const { root } = this.#repository;
    return normalise(path.resolve(root, path.relative(realpathSync(root), realpathSync(file))));
  }

  /** The file at a path or, where the path is in a build folder, the source that it is built from. */
  #sourceOfOutput(target: string, from: string): string | undefined {
    const { root } = this.#repository;
    const relative = path.posix.relative(root, target).replace(/(\.d)?\.[cm]?[jt]s$/, '');
    const swapped = [relative.replace(OUTPUT_FOLDER, '$1src'), relative, relative.replace(OUTPUT_FOLDER, '')];
    const guesses = [
      ...swapped.map((guess) => path.posix.join(root, guess)),
      ...this.#compiledFrom(path.posix.join(root, relative)),
    ];
    // The compiler finds a module of a fixed format only by its extension.
    const format = /\.([cm])[jt]s$/.exec(target)?.[1];
    for (const guess of new Set(guesses)) {
      const found = this.#byCompiler(guess, from) ?? (format && this.#byCompiler(`${guess}.${format}js`, from));
      if (found) return found;
    }
    return undefined;
  }

  /** The paths from which its package's tsconfig would build a file. */
  #compiledFrom(output: string): string[] {
    const [owner] = this.#repository.packagesOf(output);
    const build = owner && buildOutputOf(this.#repository, owner.file.replace(/package\.json$/, 'tsconfig.json'));
    return build && isInside(build.outDir, output)
      ? build.roots.map((root) => root + output.slice(build.outDir.length))
      : [];
  }

  /** SvelteKit declares `$lib` in a generated tsconfig file, which a checkout lacks. */
  #inSvelteLib(specifier: string, from: string): string | undefined {
    if (!/^\$lib(\/|$)/.test(specifier)) return undefined;
    const [owner] = this.#repository.packagesOf(from);
    return owner && this.#byCompiler(path.posix.join(owner.file, '../src', specifier.slice(1)), from);
  }

  /** The `module-alias` package reads its table from package.json. */
  #byModuleAlias(specifier: string, from: string): string | undefined {
    for (const { file, json } of this.#repository.packagesOf(from))
      for (const [alias, target] of Object.entries(tableOf(json._moduleAliases)))
        if (typeof target === 'string' && isInside(alias, specifier)) {
          const aliased = path.posix.join(file, '..', target, specifier.slice(alias.length));
          return this.#byCompiler(aliased, from) ?? this.#sourceOfOutput(aliased, from);
        }
    return undefined;
  }

  #inWorkspace(specifier: string, from: string): string | undefined {
    const [name, subpath] = splitSpecifier(specifier);
    const [owner] = this.#repository.packagesOf(from);
    const link =
      owner && linksIn(owner).find((each) => each.name === name && this.#exists(`${each.target}/package.json`));
    const folder = link?.target ?? this.#workspaceFolders().get((owner && aliasIn(owner.json, name)?.name) ?? name);
    return folder ? this.#inPackage(folder, subpath, from) : undefined;
  }

  /** The source of what a package's folder exports. */
  #inPackage(folder: string, subpath: string, from: string): string | undefined {
    if (!this.#exists(`${folder}/package.json`)) return undefined;
    const json = (this.#repository.readJson(`${folder}/package.json`) ?? {}) as Record<string, unknown>;
    const plain = subpath
      ? [`.${subpath}`, `src${subpath}`]
      : [json.source, json.main, json.module, 'src/index', 'index'];
    const targets = [...exportedTargets(json.exports, subpath), ...stringsIn(plain)];
    for (const target of targets) {
      const found = this.#sourceOfOutput(path.posix.join(folder, target), from);
      if (found && !found.endsWith('.json')) return found;
    }
    return undefined;
  }

  #workspaceFolders(): Map<string, string> {
    if (this.#workspaces) return this.#workspaces;
    this.#workspaces = new Map();
    for (const file of this.#repository.manifests) {
      const { name } = (this.#repository.readJson(file) ?? {}) as { name?: unknown };
      if (typeof name === 'string' && !this.#workspaces.has(name)) this.#workspaces.set(name, path.posix.dirname(file));
    }
    return this.#workspaces;
  }

  #parsed(config: string): TS.ParsedCommandLine | undefined {
    const json = this.#repository.readJson(config);
    return json && typeof json === 'object'
      ? ts.parseJsonConfigFileContent(
          {
            ...json,
            include: [],
            extends: [tableOf(json).extends ?? []].flat().map((base) => this.#baseConfig(base, config)),
          },
          this.#host,
          path.posix.dirname(config),
          undefined,
          config,
        )
      : undefined;
  }

  /** A tsconfig file may leave its options to others in its package, which it lists as references. */
  #aliasOptionsIn(config: string): TS.CompilerOptions {
    const { options = {}, projectReferences = [] } = this.#parsed(config) ?? {};
    const packageOf = (file: string): Package | undefined => this.#repository.packagesOf(file)[0];
    const own = projectReferences
      .map((reference) => ts.resolveProjectReferencePath(reference))
      .filter((reference) => packageOf(reference) === packageOf(config));
    const all = [options, ...own.map((reference) => this.#parsed(reference)?.options)];
    return all.find((each) => each?.paths ?? each?.baseUrl) ?? options;
  }

  /** The compiler would seek the tsconfig file of a workspace's package in `node_modules`. */
  #baseConfig(specifier: unknown, config: string): unknown {
    if (typeof specifier !== 'string' || specifier.startsWith('.')) return specifier;
    const [name, subpath] = splitSpecifier(specifier);
    const folder = this.#workspaceFolders().get(name) ?? this.installed.folderOf(name, config);
    if (!folder) return specifier;
    const { exports } = tableOf(this.#repository.readJson(`${folder}/package.json`));
    const targets = [...exportedTargets(exports, subpath), subpath, `${subpath}.json`, `${subpath}/tsconfig.json`];
    return targets.map((target) => path.posix.join(folder, target)).find(isFile) ?? specifier;
  }

  #optionsOf(folder: string): TS.CompilerOptions {
    let options = this.#options.get(folder);
    if (options) return options;
    const config = ['tsconfig.json', 'jsconfig.json']
      .map((name) => `${folder}/${name}`)
      .find((file) => this.#repository.has(file));
    const [, parent] = foldersUpFrom(folder);
    if (!config && parent && isInside(this.#repository.root, parent))
      options = this.#repository.has(`${folder}/package.json`)
        ? { ...this.#optionsOf(parent) }
        : this.#optionsOf(parent);
    else {
      const { paths, baseUrl, pathsBasePath } = config ? this.#aliasOptionsIn(config) : ({} as TS.CompilerOptions);
      const moduleResolution = ts.ModuleResolutionKind.Bundler;
      options = {
        paths,
        baseUrl,
        pathsBasePath,
        moduleResolution,
        customConditions: ['node'],
        allowJs: true,
        resolveJsonModule: true,
      };
    }
    this.#options.set(folder, options);
    return options;
  }
}
