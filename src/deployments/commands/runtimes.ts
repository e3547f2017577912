import path from 'node:path';
import { parseArguments, type Arguments } from '../formats/arguments.js';
import { isKnown, shown, UNKNOWN } from '../formats/tree.js';
import { splitWords } from '../formats/words.js';
import { resolve } from '../paths.js';
import { packageAt, stringAt } from '../ties/packages.js';
import { isIgnoredSource, nextEntries, sourceOf } from '../ties/sources.js';
import {
  foreign,
  hasEntry,
  inFolder,
  locate,
  originsOf,
  started,
  through,
  untied,
  withEnv,
  type Context,
  type Launch,
  type Program,
} from './launch.js';
import { currentPackage, runScript } from './package-managers.js';

const NODE_VALUED =
  /^(-[rCPO]|--(require|import|loader|experimental-loader|env-file(-if-exists)?|conditions|title|watch-path|project|tsconfig|compiler-options|inspect-port|ignore|include|exclude|run))$/;
const FASTIFY_DELAY = 'FASTIFY_CLOSE_GRACE_DELAY';
const FASTIFY_VALUED =
  /^(-[pscaxriIlTgL]|--(port|socket|config|address|prefix|require|import|debug-(port|host)|log-level|plugin-timeout|close-grace-delay|logging-module|body-limit|ignore-watch|trust-proxy-(ips|hop)))$/;

function startNext(folder: string, context: Context): Launch[] {
  const [entry, ...preloads] = nextEntries(context.survey, folder);
  if (!entry) return foreign(context);
  const launches = started(entry, withEnv(context, [['NEXT_RUNTIME', 'nodejs']]));
  return launches.map((launch) => ({ ...launch, preloads, runner: 'next' }));
}

/** Ties a script that Node is given to its source. */
export function startFile(file: string, context: Context): Launch[] {
  const { survey } = context;
  const origins = isKnown(file) ? originsOf(file, context) : [];
  for (const origin of origins) {
    const entry = sourceOf(survey, origin);
    if (entry) return started(entry, context);
  }
  // Next.js writes a `server.js` of its own into a standalone build.
  for (const origin of origins.filter((each) => /\/\.next\/standalone\/(.*\/)?server\.js$/.test(each))) {
    const [project, inner] = path.dirname(origin).split('/.next/standalone');
    if (packageAt(survey, project!) && project!.endsWith(inner!)) return startNext(project!, context);
  }
  const ignored = origins.find((origin) => isIgnoredSource(survey, origin));
  if (ignored) return started(ignored, context);
  const owner = path.basename(file) === 'server.js' ? currentPackage(context) : undefined;
  if (owner && stringAt(owner.json, 'dependencies', 'next')) return startNext(owner.folder, context);
  return untied(`no one source file matches ${file}`, context).map((launch) => ({ ...launch, script: file }));
}

/** The project's files that `--require` and `--import` name, here or in `NODE_OPTIONS`, in the order of loading. */
function preloadsOf(options: Arguments, context: Context): string[] {
  const inherited = parseArguments(splitWords(context.env.get('NODE_OPTIONS') ?? ''), NODE_VALUED);
  return [['-r', '--require'], ['--import']]
    .flatMap((names) => [...inherited.values(...names), ...options.values(...names)])
    .filter((file) => /^[./]/.test(file) && !file.includes('node_modules/'))
    .flatMap((file) => startFile(file, context).flatMap(({ entry }) => entry ?? []));
}

/** `node`, and the tools that take the same arguments. */
export const node: Program = (args, outer) => {
  const options = parseArguments(args, NODE_VALUED, 1);
  const context = options.has('--watch', '--watch-path') ? through(outer, { kind: 'watcher' }) : outer;
  const [script] = options.values('--run');
  if (script) return runScript('node', [script], context) ?? untied(`the script "${script}" was not found`, context);
  if (options.has('-e', '--eval', '-p', '--print', '--test')) return [];
  // An unknown word before the script is nearly always a variable that holds options.
  const [file, ...rest] = options.operands;
  if (file !== undefined && !isKnown(file) && rest.length > 0) return node(rest, context);
  if (file === undefined) return [];
  // Node has too many options to list. A bare word after one, which names no file, is its value.
  const index = args.length - options.operands.length;
  const mayBeValue = rest.length > 0 && /^--[^=]+$/.test(args[index - 1] ?? '') && !/[./]/.test(file);
  if (mayBeValue && !hasEntry(startFile(file, context))) return node(args.toSpliced(index, 1), outer);
  const [, tool] = /(?:^|\/)node_modules\/(?:\.bin\/|@[^/]+\/)?([^/]+)/.exec(file) ?? [];
  if (tool && !originsOf(file, context).some((origin) => isIgnoredSource(context.survey, origin)))
    return context.follow([file.includes('@nestjs/cli') ? 'nest' : tool, ...rest], context);
  const preloads = preloadsOf(options, context);
  return startFile(file, context).map((launch) => ({ ...launch, preloads: [...preloads, ...(launch.preloads ?? [])] }));
};

export const tsx: Program = (args, context) => {
  if (args[0] !== 'watch') return node(args, through(context, { kind: 'relay' }));
  const grace = { ms: 5000, platform: 'tsx watch', at: context.at, isDefault: true };
  return node(args.slice(1), through(context, { kind: 'watcher', grace }));
};

export const deno: Program = ([verb, ...words], context) => {
  // Unlike Node's, this option takes a value only after `=`.
  const args = words.filter((word) => word !== '--env-file');
  if (verb === 'run') return node(args, context);
  if (verb === 'serve') return node(args, context).map((launch) => ({ ...launch, runner: 'Deno.serve' }));
  if (verb !== 'task') return [];
  const [name = ''] = parseArguments(args, /^(-c|--(config|cwd))$/, 1).operands;
  const config = ['deno.json', 'deno.jsonc'].map((file) => locate(file, context)).find(Boolean);
  const json = config && context.survey.repository.readJson(config);
  const text = stringAt(json, 'tasks', name) ?? stringAt(json, 'tasks', name, 'command');
  const launches =
    text && context.follow(['bash', '-c', text], through(context, { kind: 'unmeasured', name: '`deno task`' }));
  return launches || (runScript('`deno task`', [name], context) ?? untied(`the task "${name}" was not found`, context));
};

export const nodemon: Program = (args, outer) => {
  const context = through(outer, { kind: 'watcher' });
  const options = parseArguments(args, /^(-[wexird]|--(watch|ext|exec|ignore|require|delay|signal|config))$/);
  const config = locate(options.values('--config')[0] ?? 'nodemon.json', context);
  const configured = config && stringAt(context.survey.repository.readJson(config), 'exec');
  const words = [...splitWords(options.values('--exec', '-x')[0] ?? configured ?? 'node'), ...options.operands];
  return context.follow(words.length > 1 ? words : [...words, '.'], context);
};

export const nest: Program = (args, outer) => {
  const options = parseArguments(args, /^(-[cpeb]|--(config|path|exec|builder|entryFile|env-file))$/);
  const [verb, project] = options.operands;
  const owner = currentPackage(outer);
  if (verb !== 'start' || !owner) return [];
  const context = through(
    outer,
    options.has('--watch', '-w') ? { kind: 'watcher' } : { kind: 'unmeasured', name: '`nest start`' },
  );
  const config = context.survey.repository.readJson(
    resolve(owner.folder, options.values('--config', '-c')[0] ?? 'nest-cli.json'),
  );
  const setting = (key: string): string | undefined =>
    stringAt(config, 'projects', project ?? '', key) ?? stringAt(config, key);
  const file = `${setting('sourceRoot') ?? 'src'}/${options.values('--entryFile')[0] ?? setting('entryFile') ?? 'main'}`;
  const entry = sourceOf(context.survey, resolve(owner.folder, file));
  return entry ? started(entry, context) : untied(`no source file matches ${file}`, context);
};

export const next: Program = (args, context) => {
  const [verb, folder] = parseArguments(args, /^(-[pH]|--(port|hostname|keepAliveTimeout))$/).operands;
  const owner = currentPackage(inFolder(context, folder));
  return owner ? startNext(owner.folder, verb === 'start' ? context : through(context, { kind: 'watcher' })) : [];
};

/** `fastify start` serves a plugin and drains it on the signal, but by default for only half a second. */
export const fastify: Program = (args, outer) => {
  const options = parseArguments(args, FASTIFY_VALUED);
  const [verb, plugin] = options.operands;
  if (verb !== 'start' || plugin === undefined) return [];
  const context = options.has('-w', '--watch') ? through(outer, { kind: 'watcher' }) : outer;
  const settings = [...options.values('-c', '--config'), '.env'].flatMap((file) => locate(file, context) ?? []);
  const isInFile = settings.some((file) => /close[-_]?grace[-_]?delay/i.test(context.survey.text(file)));
  const delay =
    options.values('-g', '--close-grace-delay')[0] ??
    context.env.get(FASTIFY_DELAY) ??
    (isInFile ? UNKNOWN : undefined);
  const cut = {
    outcome: 'cut',
    at: context.at,
    command: shown(context.command),
    cause: 'by default `fastify start` ends the process 500 ms after the signal, under any request that takes longer',
    remedy: 'Give it a `--close-grace-delay`, in milliseconds, a little below the grace period.',
  } as const;
  const launches = startFile(plugin, delay === undefined ? context : withEnv(context, [[FASTIFY_DELAY, delay]]));
  return launches.map((launch) => ({
    ...launch,
    runner: 'fastify-cli',
    runnerLoss: delay === undefined ? cut : undefined,
  }));
};
