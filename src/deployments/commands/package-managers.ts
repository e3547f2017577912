import path from 'node:path';
import { parseArguments, type Arguments } from '../formats/arguments.js';
import type { Survey } from '../survey.js';
import { packageAt, packagesAround, stringAt, workspaceNamed, type Package } from '../ties/packages.js';
import { inFolder, locate, through, untied, type Context, type Launch, type Program, type Role } from './launch.js';
import { followScript } from './shell.js';

type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';

/** The options that take the next word. */
const VALUED = /^(-[CFwp]|--(prefix|dir|cwd|filter|workspace|loglevel|package|env-file))$/;
const PNPM_VALUED = /^(-[CF]|--(dir|filter|prefix))$/;
const RUN_VERB = /^(run|run-script)$/;

/** The package that a package manager finds from the working directory. */
export function currentPackage(context: Context): Package | undefined {
  const manifest = ['.', '..', '../..'].map((folder) => locate(`${folder}/package.json`, context)).find(Boolean);
  return manifest ? packageAt(context.survey, path.dirname(manifest)) : undefined;
}

/** Moves into a workspace. From there on, paths are those of the repository. */
function enterWorkspace(filter: string, context: Context): Context | undefined {
  const { survey, site } = context;
  const workspace = workspaceNamed(survey, filter, currentPackage(context)?.folder ?? survey.repository.root);
  return (
    workspace && {
      ...context,
      cwd: workspace.folder,
      site: { ...site, origins: (file) => [file, ...site.origins(file)] },
    }
  );
}

/** Whether a file of this name, in the package or in one above it, matches. */
function configMatches(survey: Survey, owner: Package | undefined, name: string, pattern: RegExp): boolean {
  return packagesAround(survey, owner?.folder ?? survey.repository.root)
    .map(({ folder }) => `${folder}/${name}`)
    .some((file) => survey.repository.has(file) && pattern.test(survey.text(file)));
}

/** The manager's part in the chain. Only Yarn 1 was measured, and only with the default script shell. */
function roleOf(manager: string, context: Context): Role {
  const { survey } = context;
  const owner = currentPackage(context);
  const isModernYarn = (): boolean =>
    configMatches(survey, owner, '.yarnrc.yml', /^/) || configMatches(survey, owner, 'package.json', /"yarn@(?!1\.)/);
  const hasOwnShell = ['.npmrc', 'pnpm-workspace.yaml'].some((name) =>
    configMatches(survey, owner, name, /^\s*(script-?shell|shell-?emulator)/im),
  );
  if (hasOwnShell || context.env.has('npm_config_script_shell')) return { kind: 'unmeasured' };
  if (manager === 'npm' || manager === 'npx' || manager === 'pnpm') return { kind: manager };
  return { kind: manager === 'yarn' && !isModernYarn() ? 'yarn' : 'unmeasured' };
}

function quoted(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}

function inShell(text: string, manager: string, context: Context): Launch[] {
  return followScript({ text, shell: context.site.shell, args: [] }, through(context, roleOf(manager, context)));
}

/** Runs a script of the current package. Undefined if it has none of that name. */
export function runScript(
  manager: string,
  [name = '', ...args]: readonly string[],
  context: Context,
): Launch[] | undefined {
  const owner = currentPackage(context);
  const implied = name === 'start' && owner && locate('server.js', context) ? 'node server.js' : undefined;
  const script = stringAt(owner?.json, 'scripts', name) ?? implied;
  return script === undefined
    ? undefined
    : inShell(`${script} ${quoted(args.filter((arg) => arg !== '--'))}`, manager, context);
}

function runBinary(manager: string, words: readonly string[], context: Context): Launch[] {
  if (manager === 'pnpm') return context.follow(words, through(context, { kind: 'pnpm exec' }));
  return inShell(quoted(words), manager, context);
}

/** npm reads its options wherever they stand; the others leave those after the script's name to the script. */
function optionsOf(manager: Manager, args: readonly string[]): Arguments {
  return parseArguments(args, manager === 'pnpm' ? PNPM_VALUED : VALUED, manager === 'npm' ? Infinity : 1);
}

/** Runs a script. Where there is none of that name, all but npm take the name for a program's. */
function runNamed(manager: Manager, words: readonly string[], context: Context): Launch[] {
  const [name = ''] = words;
  const launches = runScript(manager, words, context);
  if (launches) return launches;
  if (manager === 'bun') return context.follow(/[./]/.test(name) ? ['node', ...words] : words, context);
  const binary = manager === 'npm' ? [] : runBinary(manager, words, context);
  return binary.length > 0 ? binary : untied(`the script "${name}" was not found in a package.json`, context);
}

export function packageManager(manager: Manager): Program {
  const run: Program = (args, outer) => {
    const options = optionsOf(manager, args);
    const [verb = '', ...rest] = options.operands;
    const isWorkspaceVerb = manager === 'yarn' && verb === 'workspace';
    const [filter] = isWorkspaceVerb
      ? rest
      : options.values('--filter', '-F', '--workspace', ...(manager === 'npm' ? ['-w'] : []));
    const moved = inFolder(outer, options.values('--prefix', '--dir', '--cwd', '-C')[0]);
    const context = filter === undefined ? moved : enterWorkspace(filter, moved);
    if (!context) return untied(`no one workspace is named ${filter}`, outer);
    if (isWorkspaceVerb) return run(rest.slice(1), context);
    if (RUN_VERB.test(verb)) return manager === 'npm' ? runNamed(manager, rest, context) : run(rest, context);
    if (/^(exec|dlx|x)$/.test(verb)) return runBinary(manager, parseArguments(rest, VALUED, 1).operands, context);
    const watches = manager === 'bun' && options.has('--watch', '--hot');
    return runNamed(manager, options.operands, watches ? through(context, { kind: 'watcher' }) : context);
  };
  return run;
}

export const npx: Program = (args, context) => runBinary('npx', parseArguments(args, VALUED, 1).operands, context);

/** Turborepo and Lerna run a script of the workspace that their filter picks. */
export const taskRunner: Program = (args, context) => {
  const options = parseArguments(args, /^(-F|--(filter|scope))$/);
  const [filter, another] = options.values('--filter', '-F', '--scope');
  const workspace = filter && !another ? enterWorkspace(filter, context) : undefined;
  const launches =
    workspace &&
    runScript(
      'task runner',
      options.operands.filter((word) => word !== 'run'),
      workspace,
    );
  return launches ?? untied('its task runner does not name one workspace and script', context);
};
