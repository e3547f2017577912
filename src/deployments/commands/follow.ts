import path from 'node:path';
import { parseArguments } from '../formats/arguments.js';
import { isKnown, shown } from '../formats/tree.js';
import { splitWords } from '../formats/words.js';
import { resolve } from '../paths.js';
import { allPackages, stringAt, unscoped } from '../ties/packages.js';
import type { Shell } from '../ties/site.js';
import { sourceOf } from '../ties/sources.js';
import {
  foreign,
  hasEntry,
  locate,
  started,
  through,
  untied,
  type Context,
  type Launch,
  type Program,
} from './launch.js';
import { npx, packageManager, taskRunner } from './package-managers.js';
import { deno, fastify, nest, next, node, nodemon, startFile, tsx } from './runtimes.js';
import { followScript } from './shell.js';
import { pm2, supervisord } from './supervisors.js';
import { concurrently, dotenv, dumbInit, runAll, setsVariables, tini, wrapper } from './wrappers.js';

/** The most commands that one start command may lead to. Scripts can call each other for ever. */
const MAX_COMMANDS = 200;
const SEARCH_PATH = ['.', '/usr/local/bin', '/usr/bin', '/bin'];

function shellNamed(name: string, { site }: Context): Shell | undefined {
  if (name === 'sh') return site.shell;
  return name === 'bash' || name === 'dash' || name === 'ash' ? name : undefined;
}

function runShellFile(file: string, name: string, args: readonly string[], context: Context): Launch[] {
  const text = context.survey.parse(file, (content) => content) ?? '';
  return followScript({ text, file, args, shell: shellNamed(name, context) }, context);
}

function shellProgram(name: string): Program {
  return (args, context) => {
    const [first, ...rest] = parseArguments(args, /^-\w*o$/, 1).operands;
    if (first === undefined) return foreign(context);
    if (args.slice(0, args.indexOf(first)).some((flag) => /^-[a-z]*c[a-z]*$/.test(flag)))
      return followScript({ text: first, args: rest.slice(1), shell: shellNamed(name, context) }, context);
    const file = locate(first, context);
    return file ? runShellFile(file, name, rest, context) : unknownProgram(first, rest, context);
  };
}

/** Follows the command among a tool's arguments. A user or a folder may be called `node` too, so each place is tried. */
const commandAmong: Program = (args, context) => {
  let first: Launch[] = [];
  for (const [index, arg] of args.entries()) {
    // A script is one word, as in `su app -c "node app.js"`.
    const isScript = /\s/.test(arg) && splitWords(arg).some(programNamed);
    if (!isScript && !programNamed(arg) && !arg.endsWith('.sh')) continue;
    const launches = context.follow(isScript ? ['sh', '-c', arg] : args.slice(index), context);
    if (hasEntry(launches)) return launches;
    if (first.length === 0) first = launches;
  }
  return first;
};

/** How to follow each known program, by the name of its file. */
const PROGRAMS: readonly (readonly [RegExp, Program])[] = [
  [/^(node|nodejs|ts-node|ts-node-transpile-only)$/, node],
  [/^tsx$/, tsx],
  [
    /^(ts-node-esm|babel-node|esno|vite-node|jiti)$/,
    (args, context) => node(args, through(context, { kind: 'unmeasured', name: 'its loader' })),
  ],
  [/^(ts-node-dev|tsnd|node-dev)$/, (args, context) => node(args, through(context, { kind: 'watcher' }))],
  [/^deno$/, deno],
  [/^nodemon$/, nodemon],
  [/^nest$/, nest],
  [/^next$/, next],
  [/^fastify(-cli)?$/, fastify],
  ...(['npm', 'pnpm', 'yarn', 'bun'] as const).map((name) => [new RegExp(`^${name}$`), packageManager(name)] as const),
  [/^npx$/, npx],
  [/^(turbo|lerna)$/, taskRunner],
  ...['sh', 'bash', 'dash', 'ash', 'zsh'].map((name) => [new RegExp(`^${name}$`), shellProgram(name)] as const),
  [/^(tini(-static)?|docker-init)$/, tini],
  [/^dumb-init$/, dumbInit],
  [/^(env|nohup)$/, setsVariables()],
  [/^cross-env$/, setsVariables({ kind: 'relay' })],
  [/^(gosu|su-exec)$/, (args, context) => context.follow(args.slice(1), context)],
  // These set something up, and then become the command.
  [/^(nice|ionice|setpriv|chpst|(s6-)?setuidgid|taskset|stdbuf|chamber)$/, commandAmong],
  [/^dotenv$/, dotenv],
  [/^dotenvx$/, wrapper({ kind: 'relay' }, /^(-(f|e|fk)|--(env|env-file|convention))$/, 1)],
  [/^env-cmd$/, wrapper({ kind: 'leaver', name: 'env-cmd' }, /^(-[fer]|--(file|environments|rc-file))$/)],
  [
    /^forever$/,
    (args, context) =>
      node(
        args.filter((arg) => arg !== 'start'),
        through(context, { kind: 'unmeasured', name: 'forever' }),
      ),
  ],
  [/^(run-s|npm-run-all2?)$/, runAll(false)],
  [/^run-p$/, runAll(true)],
  [/^concurrently$/, concurrently],
  [/^pm2(-runtime|-docker)?$/, pm2],
  [/^supervisord$/, supervisord],
  [
    /^(serve|http-server|vite|(react-router|remix)-serve|rsbuild|react-scripts|vue-cli-service|ng|webpack(-dev-server)?|nginx|prisma|knex|typeorm.*|sequelize(-cli)?|drizzle-kit|node-pg-migrate|mocha|jest|vitest|sleep|tail)$/,
    (_, context) => foreign(context),
  ],
];

function programNamed(word: string): Program | undefined {
  return PROGRAMS.find(([name]) => name.test(path.posix.basename(word)))?.[1];
}

/** The source of a command that one of the repository's packages installs. */
function packageBinary(name: string, { survey }: Context): string | undefined {
  const entries = survey.once(allPackages).flatMap(({ folder, json, name: own }) => {
    const file = stringAt(json, 'bin', name) ?? (unscoped(own) === name ? stringAt(json, 'bin') : undefined);
    return (file && sourceOf(survey, resolve(folder, file))) || [];
  });
  return entries.length === 1 ? entries[0] : undefined;
}

/** An unknown tool that is given a known command, such as `doppler run -- node app.js`, is taken to run it. */
function wrapped(word: string, args: readonly string[], context: Context): Launch[] {
  return commandAmong(args, through(context, { kind: 'unmeasured', name: `\`${shown(path.posix.basename(word))}\`` }));
}

function unknownProgram(word: string, args: readonly string[], context: Context): Launch[] {
  const text = context.site.written?.get(resolve(context.cwd, word));
  // Such a script has no lines of its own to report on.
  if (text) return followScript({ text, args, shell: context.site.shell, isWritten: true }, context);
  const launches = wrapped(word, args, context);
  if (launches.length > 0) return launches;
  const entry = packageBinary(path.posix.basename(word), context);
  if (entry) return started(entry, context);
  if (!isKnown(word)) return untied('the files do not show its command', context);
  return word.endsWith('.sh') ? untied(`the command ${word} was not found`, context) : [];
}

function runProgram([word, ...args]: readonly string[], context: Context): Launch[] {
  if (word === undefined) return [];
  const program = programNamed(word);
  if (program) return program(args, context);
  // The `node` images put `node` in front of a script or an option.
  if (/^-|\.[cm]?[jt]s$/.test(word)) return node([word, ...args], context);
  const file = (word.includes('/') ? ['.'] : SEARCH_PATH)
    .map((folder) => locate(resolve(folder, word), context))
    .find(Boolean);
  if (!file)
    return word === 'docker-entrypoint.sh' && args.length > 0
      ? context.follow(args, context)
      : unknownProgram(word, args, context);
  const shebang = /^#!(?:\s*\S*\/env\s+(?:-S\s+)?)?\s*(\S+)/.exec(context.survey.text(file));
  const interpreter = path.posix.basename(shebang?.[1] ?? 'sh');
  if (/node|tsx|bun/.test(interpreter)) return startFile(word, context);
  const launches = interpreter.endsWith('sh') ? runShellFile(file, interpreter, args, context) : [];
  return launches.length > 0 ? launches : wrapped(word, args, context);
}

/** Follows a start command, through shells, scripts and wrappers, to the Node programs that it leaves running. */
export function followCommand(words: readonly string[], start: Omit<Context, 'follow'>): Launch[] {
  let commands = 0;
  const follow: Context['follow'] = (inner, context) =>
    ++commands > MAX_COMMANDS
      ? untied(`it leads to more than ${MAX_COMMANDS} commands`, context)
      : runProgram(inner, context);
  return follow(words, { ...start, follow });
}
