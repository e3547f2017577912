import path from 'node:path';
import type { PackageScript } from '../deployment.js';
import { parseArguments, type Arguments } from '../formats/arguments.js';
import type { Survey } from '../survey.js';
import { packageAt, packagesAround, stringAt, workspaceNamed, type Package } from '../ties/packages.js';
import type { Shell } from '../ties/site.js';
import {
  inFolder,
  locate,
  quoted,
  through,
  untied,
  type Context,
  type Launch,
  type Program,
  type Role,
} from './launch.js';
import { followScript } from './shell.js';
import { isOlderThan, versionOfTool } from './versions.js';

type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';

/** The options that take the next word. */
const VALUED = /^(-[CFwp]|--(prefix|dir|cwd|filter|workspace|loglevel|package|env-file))$/;
const PNPM_VALUED = /^(-[CF]|--(dir|filter|prefix))$/;
const RUN_VERB = /^(run|run-script)$/;

/** Moves up to the nearest `package.json`, as a package manager does. */
function inPackage(context: Context): Context {
  return inFolder(
    context,
    ['.', '..', '../..'].find((folder) => locate(`${folder}/package.json`, context)),
  );
}

/** The package that a package manager finds from the working directory. */
export function currentPackage(context: Context): Package | undefined {
  const manifest = locate('package.json', inPackage(context));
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

/** From these releases on, pnpm signals the script's whole group and waits for it. */
const RELAYING_PNPM = '^11.27.1 || >=12.6.0';

function isRelayingPnpm(context: Context): boolean {
  const version = versionOfTool('pnpm', currentPackage(context), context);
  return version !== undefined && !isOlderThan(version, RELAYING_PNPM);
}

function isModernYarn(context: Context): boolean {
  const matches = (name: string, pattern: RegExp): boolean =>
    configMatches(context.survey, currentPackage(context), name, pattern);
  return matches('.yarnrc.yml', /^/) || matches('package.json', /"yarn@(?!1\.)/);
}

/** The manager's part in the chain. */
function roleOf(manager: string, context: Context): Role {
  if (manager === 'node') return { kind: 'keeper', name: '`node --run`' };
  if (manager === 'pnpm' && isRelayingPnpm(context)) return { kind: 'init', reach: 'all' };
  if (manager === 'npm' || manager === 'npx' || manager === 'pnpm') return { kind: manager };
  if (manager === 'bun') return { kind: 'relay' };
  if (manager === 'yarn') return isModernYarn(context) ? { kind: 'relay' } : { kind: 'leaver', name: 'Yarn 1' };
  return { kind: 'unmeasured', name: manager };
}

/** The shell that a manager gives its scripts to, which npm and pnpm let a project choose. */
function scriptShellOf(manager: string, context: Context): Shell | undefined {
  const { survey, site, env } = context;
  // Later Yarns have a shell of their own, which passes a signal on as if it had given way to the last command.
  if (manager === 'yarn' && isModernYarn(context)) return 'ash';
  if (manager === 'bun') return site.shell === 'ash' ? 'ash' : 'bash';
  const chosen = packagesAround(survey, currentPackage(context)?.folder ?? survey.repository.root)
    .flatMap(({ folder }) => [`${folder}/.npmrc`, `${folder}/pnpm-workspace.yaml`])
    .filter((file) => survey.repository.has(file))
    .map((file) => /^\s*(?:script-?shell|shell-?emulator)\s*[=:](.*)/im.exec(survey.text(file))?.[1]);
  const named = [env.get('npm_config_script_shell'), ...chosen].find((each) => each !== undefined);
  if (named === undefined) return site.shell;
  return /\bbash\b/.test(named) ? 'bash' : undefined;
}

function inShell(text: string, manager: string, context: Context, origin?: PackageScript): Launch[] {
  const shell = scriptShellOf(manager, context);
  const isAlone = origin && stringAt(currentPackage(context)?.json, 'scripts', `pre${origin.name}`) === undefined;
  const role = { ...roleOf(manager, context), script: isAlone ? origin : undefined };
  return followScript({ text, shell, args: [], origin }, through(context, role));
}

/** Runs a script of the current package. Undefined if it has none of that name. */
export function runScript(
  manager: string,
  [name = '', ...args]: readonly string[],
  outer: Context,
): Launch[] | undefined {
  const context = inPackage(outer);
  const owner = currentPackage(context);
  const implied = name === 'start' && owner && locate('server.js', context) ? 'node server.js' : undefined;
  const text = stringAt(owner?.json, 'scripts', name);
  const origin = owner && text !== undefined ? { file: `${owner.folder}/package.json`, name, text } : undefined;
  const script = text ?? implied;
  return script === undefined
    ? undefined
    : inShell(`${script} ${quoted(args.filter((arg) => arg !== '--'))}`, manager, context, origin);
}

function runBinary(manager: string, words: readonly string[], context: Context): Launch[] {
  if (manager === 'pnpm')
    return context.follow(words, through(context, { kind: isRelayingPnpm(context) ? 'relay' : 'pnpm exec' }));
  return inShell(quoted(words), manager, context);
}

/** npm reads its options wherever they stand; the others leave those after the script's name to the script. */
function optionsOf(manager: Manager, args: readonly string[]): Arguments {
  return parseArguments(args, manager === 'pnpm' ? PNPM_VALUED : VALUED, manager === 'npm' ? Infinity : 1);
}

/** Bun serves what a file exports by default. */
function runInBun(words: readonly string[], context: Context): Launch[] {
  const exportsDefault = ({ entry }: Launch): boolean =>
    /^export default\b/m.test(entry ? context.survey.text(entry) : '');
  return context
    .follow(['node', ...words], context)
    .map((launch) => (exportsDefault(launch) ? { ...launch, runner: 'Bun.serve' } : launch));
}

/** Runs a script. Where there is none of that name, all but npm take the name for a program's. */
function runNamed(manager: Manager, words: readonly string[], context: Context): Launch[] {
  const [name = ''] = words;
  const launches = runScript(manager, words, context);
  if (launches) return launches;
  if (manager === 'bun') return /[./]/.test(name) ? runInBun(words, context) : context.follow(words, context);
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
      'the task runner',
      options.operands.filter((word) => word !== 'run'),
      workspace,
    );
  return launches ?? untied('its task runner does not name one workspace and script', context);
};
