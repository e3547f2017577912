import path from 'node:path';
import { signalNamed } from '../fields.js';
import { parseArguments } from '../formats/arguments.js';
import { Tree } from '../formats/tree.js';
import { resolve } from '../paths.js';
import { pm2Apps, pm2Grace } from '../platforms/pm2.js';
import { filesMatching, supervisordPrograms } from '../platforms/supervisord.js';
import type { Workload } from '../workload.js';
import {
  asWritten,
  hasEntry,
  inFolder,
  locate,
  through,
  untied,
  withEnv,
  type Context,
  type Launch,
  type Program,
} from './launch.js';
import { startFile } from './runtimes.js';

const PM2_VALUED = /^(-[in]|--(env|only|name|instances|kill-timeout|interpreter|node-args|max-memory-restart|cwd))$/;
const SUPERVISORD_CONFIGS = ['supervisord.conf', '/etc/supervisord.conf', '/etc/supervisor/supervisord.conf'];
/** What the configurations that Debian and Alpine install go on to load. */
const PACKAGED_INCLUDES = ['/etc/supervisor/conf.d/*.conf', '/etc/supervisor.d/*.ini'];

/** Follows what a supervisor runs from inside another platform, so that both grace periods apply. */
function supervise(workloads: readonly Workload[], outer: Context): Launch[] {
  return workloads.flatMap(({ platform, at, runs, signal, grace, env }) => {
    if (runs.kind !== 'process') return [];
    const { reach, turn, command } = runs;
    const role = { kind: 'supervisor', name: platform, signal, grace, config: at.file, reach, turn } as const;
    const context = { ...withEnv(through(outer, role), env), at: command.at, command: asWritten(command) };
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
    const grace = pm2Grace(new Tree(at, timeout), at);
    const signal = signalNamed(env.get('PM2_KILL_SIGNAL'), 'SIGINT');
    const isScript = hasEntry(startFile(target, context));
    return context.follow(
      [...(isScript ? ['node'] : []), target, ...rest],
      through(context, { kind: 'supervisor', name: 'PM2', signal, grace, config: '', reach: 'all' }),
    );
  }
  const config = locate(target, context);
  if (!config) return untied(`${target} was not found`, context);
  const only = options.values('--only').flatMap((names) => names.split(','));
  const apps = pm2Apps(survey, config, env, options.values('--env')[0]);
  return supervise(
    apps.filter(({ name }) => only.length === 0 || only.includes(name)),
    context,
  );
};

export const supervisord: Program = (args, context) => {
  const named = parseArguments(args, /^(-c|--configuration)$/).values('-c', '--configuration');
  const { survey } = context;
  const inSite = (file: string): string | undefined => locate(file, context);
  const config = (named.length > 0 ? named : SUPERVISORD_CONFIGS).map(inSite).find(Boolean);
  const files = config ? [config] : PACKAGED_INCLUDES.flatMap((pattern) => filesMatching(survey, pattern, inSite));
  if (files.length === 0) return untied("supervisord's configuration was not found", context);
  const folder = path.posix.dirname(named[0] ?? SUPERVISORD_CONFIGS.at(-1)!);
  return supervise(
    supervisordPrograms(survey, files, (file) => inSite(resolve(folder, file))),
    context,
  );
};
