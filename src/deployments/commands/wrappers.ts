// Programs that only run another command.
import picomatch from 'picomatch';
import { parseArguments } from '../formats/arguments.js';
import { assignments, type Variables } from '../formats/words.js';
import { through, withEnv, type Program, type Role } from './launch.js';
import { currentPackage, runScript } from './package-managers.js';
import { isOlderThan, versionOfTool } from './versions.js';

function initProcess(signalsGroup: (flags: readonly string[], env: Variables) => boolean): Program {
  return (args, context) => {
    const { operands } = parseArguments(args, /^(-[per]|--rewrite)$/, 1);
    const flags = args.slice(0, args.length - operands.length);
    const rewrites = flags.some((flag) => /^(-r|--rewrite)/.test(flag));
    const role: Role = rewrites
      ? { kind: 'unmeasured', name: 'an init process that rewrites signals' }
      : { kind: 'init', reach: signalsGroup(flags, context.env) ? 'group' : 'first' };
    return context.follow(operands, through(context, role));
  };
}

export const tini = initProcess(
  (flags, env) => flags.some((flag) => /^-\w*g/.test(flag)) || env.has('TINI_KILL_PROCESS_GROUP'),
);

export const dumbInit = initProcess(
  (flags, env) => !flags.some((flag) => /^(-c|--single-child)$/.test(flag)) && env.get('DUMB_INIT_SETSID') !== '0',
);

/** `env A=1 node app.js` and its kin. Without a role, the tool replaces itself with the command. */
export function setsVariables(role?: Role): Program {
  return (args, context) => {
    const start = args.findIndex((word) => !word.includes('=') && !word.startsWith('-'));
    if (start < 0) return [];
    const inner = withEnv(context, assignments(args.slice(0, start).filter((word) => !word.startsWith('-'))));
    return context.follow(args.slice(start), role ? through(inner, role) : inner);
  };
}

/** A tool whose command follows its own options and, before those, `verbs` words such as `run`. */
export function wrapper(role: Role, valued: RegExp, verbs = 0): Program {
  return (args, context) =>
    context.follow(parseArguments(args.slice(verbs), valued, 1).operands, through(context, role));
}

export const dotenv: Program = (args, context) => {
  const isOld = isOlderThan(versionOfTool('dotenv-cli', currentPackage(context), context), '>=7.4.3');
  return wrapper(isOld ? { kind: 'keeper', name: 'dotenv-cli before 7.4.3' } : { kind: 'relay' }, /^-[ecv]$/)(
    args,
    context,
  );
};

/** It signals each command's whole tree, and waits until their output ends. */
export const concurrently: Program = (args, context) =>
  parseArguments(args, /^(-[ncp]|--(names|prefix|prefix-colors))$/).operands.flatMap((command) =>
    context.follow(
      ['sh', '-c', command.replace(/^(npm|yarn|pnpm):/, '$1 run ')],
      through(context, { kind: 'init', reach: 'all' }),
    ),
  );

/** npm-run-all. Of the scripts that it runs in turn, only the last is left running. */
export function runAll(startsParallel: boolean): Program {
  return (args, outer) => {
    const context = through(outer, { kind: 'keeper', name: 'npm-run-all' });
    const scripts = Object.keys(currentPackage(context)?.json.scripts ?? {});
    const asPath = (name: string): string => name.replaceAll(':', '/');
    let [isParallel, running] = [startsParallel, [] as string[]];
    for (const word of args.slice(0, args.includes('--') ? args.indexOf('--') : undefined)) {
      const mode = /^(?:(-p|--parallel)|-s|--serial|--sequential)$/.exec(word);
      if (mode) [isParallel, running] = [startsParallel || mode[1] !== undefined, []];
      const [pattern] = word.startsWith('-') ? [] : word.split(' ');
      const named = pattern ? scripts.filter((name) => picomatch.isMatch(asPath(name), asPath(pattern))) : [];
      running = isParallel ? [...running, ...named] : [...running, ...named].slice(-1);
    }
    return running.flatMap((name) => runScript('npm', [name], context) ?? []);
  };
}
