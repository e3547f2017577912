import { signalNamed } from '../fields.js';
import { parseArguments } from '../formats/arguments.js';
import { Tree } from '../formats/tree.js';
import { pm2Apps, pm2Grace } from '../platforms/pm2.js';
import { supervisordPrograms } from '../platforms/supervisord.js';
import type { Workload } from '../workload.js';
import { inFolder, locate, through, untied, withEnv, type Context, type Launch, type Program } from './launch.js';

const PM2_VALUED = /^(-[in]|--(env|only|name|instances|kill-timeout|interpreter|node-args|max-memory-restart|cwd))$/;
const SUPERVISORD_CONFIGS = [
  'supervisord.conf',
  '/etc/supervisord.conf',
  '/etc/supervisor/supervisord.conf',
  '/etc/supervisor/conf.d/supervisord.conf',
];

/** Follows what a supervisor runs from inside another platform, so that both grace periods apply. */
function supervise(workloads: readonly Workload[], config: string, outer: Context): Launch[] {
  return workloads.flatMap(({ platform, runs, signal, grace, env }) => {
    if (runs.kind !== 'process') return [];
    const context = withEnv(through(outer, { kind: 'supervisor', name: platform, signal, grace, config }), env);
    return context.follow(runs.command.words, inFolder(context, runs.workdir));
  });
}

export const pm2: Program = (args, context) => {
  const { survey, env, at } = context;
  const options = parseArguments(args, PM2_VALUED);
  const [target, ...rest] = options.operands.filter(
    (word, index) => index > 0 || !/^(start|reload|restart|startOrRe\w+)$/.test(word),
  );
  if (target === undefined) return [];
  if (!/\.(json|ya?ml|config\.[cm]?js)$/.test(target)) {
    const timeout = options.values('--kill-timeout')[0] ?? env.get('PM2_KILL_TIMEOUT');
    const grace = pm2Grace(survey, new Tree(at, timeout), at);
    const signal = signalNamed(env.get('PM2_KILL_SIGNAL'), 'SIGINT');
    return context.follow(
      [target, ...rest],
      through(context, { kind: 'supervisor', name: 'PM2', signal, grace, config: '' }),
    );
  }
  const config = locate(target, context);
  if (!config) return untied(`${target} was not found`, context);
  const only = options.values('--only').flatMap((names) => names.split(','));
  const apps = pm2Apps(survey, config, env, options.values('--env')[0]);
  return supervise(
    apps.filter(({ name }) => only.length === 0 || only.includes(name)),
    config,
    context,
  );
};

export const supervisord: Program = (args, context) => {
  const named = parseArguments(args, /^(-c|--configuration)$/).values('-c', '--configuration');
  const config = (named.length > 0 ? named : SUPERVISORD_CONFIGS).map((file) => locate(file, context)).find(Boolean);
  return config ? supervise(supervisordPrograms(context.survey, config), config, context) : [];
};
