// Programs that only run another command.
import { parseArguments } from '../formats/arguments.js';
import { assignments, type Variables } from '../formats/words.js';
import { through, withEnv, type Program, type Role } from './launch.js';

function initProcess(name: string, signalsGroup: (flags: readonly string[], env: Variables) => boolean): Program {
  return (args, context) => {
    const { operands } = parseArguments(args, /^(-[per]|--rewrite)$/, 1);
    const flags = args.slice(0, args.length - operands.length);
    const rewrites = flags.some((flag) => /^(-r|--rewrite)/.test(flag));
    const role: Role = rewrites
      ? { kind: 'unmeasured' }
      : { kind: 'init', name, signalsGroup: signalsGroup(flags, context.env) };
    return context.follow(operands, through(context, role));
  };
}

export const tini = initProcess(
  'tini',
  (flags, env) => flags.some((flag) => /^-\w*g/.test(flag)) || env.has('TINI_KILL_PROCESS_GROUP'),
);

export const dumbInit = initProcess(
  'dumb-init',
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

export const dotenv: Program = (args, context) =>
  context.follow(parseArguments(args, /^-[ecv]$/, 1).operands, through(context, { kind: 'relay' }));

export const concurrently: Program = (args, context) =>
  parseArguments(args, /^(-[ncp]|--(names|prefix|prefix-colors))$/).operands.flatMap((command) =>
    context.follow(
      ['sh', '-c', command.replace(/^(npm|yarn|pnpm):/, '$1 run ')],
      through(context, { kind: 'unmeasured' }),
    ),
  );
