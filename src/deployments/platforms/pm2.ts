import type { Line } from '../../source/place.js';
import { commandOf, readGrace, shellCommand, signalNamed, variablesOf } from '../fields.js';
import { milliseconds } from '../formats/durations.js';
import { Tree, UNKNOWN } from '../formats/tree.js';
import type { Variables } from '../formats/words.js';
import type { Survey } from '../survey.js';
import type { Command, GraceReading, Reader, Workload } from '../workload.js';

const FILE = /\/[^/]*(ecosystem|pm2|process(es)?)[^/]*\.(json|ya?ml|[cm]?js)$/;

export function pm2Grace(timeout: Tree, at: Line): GraceReading {
  const field = timeout.text === '0' ? new Tree(at) : timeout;
  return readGrace({ platform: 'PM2', field, parse: milliseconds, fallback: { ms: 1600, at } });
}

/** The program that runs an app's script, or no words where the script is itself a program. */
function interpreterOf(app: Tree, script: string): string[] {
  const isNode = /\.[cm]?[jt]s$/.test(script) || (script.includes('/') && !/\.\w+$|^\//.test(script));
  if (isNode) return ['node', ...(commandOf(app.get('node_args').or(app.get('interpreter_args')))?.words ?? [])];
  const named = app.get('interpreter').or(app.get('exec_interpreter')).text;
  return named?.endsWith('sh') ? [named] : [];
}

function commandOfApp(app: Tree): Command {
  const { text: script = UNKNOWN, at } = app.get('script');
  const args = commandOf(app.get('args'))?.words ?? [];
  if (/\s/.test(script)) return shellCommand([script, ...args].join(' '), at);
  return { words: [...interpreterOf(app, script), script, ...args], at };
}

/** The apps of an ecosystem file. `outer` is the environment that PM2 itself runs in. */
export function pm2Apps(
  survey: Survey,
  file: string,
  outer: Variables = new Map(),
  profile = 'production',
): Workload[] {
  const config = survey.document(file);
  const apps = config.get('apps').or(config).oneOrMany;
  return apps
    .filter((app) => app.get('script').exists)
    .map((app) => {
      const { at } = app;
      const timeout = app.get('kill_timeout').or(new Tree(at, outer.get('PM2_KILL_TIMEOUT')));
      return {
        platform: 'PM2',
        name: app.get('name').text ?? app.get('script').text ?? 'app',
        at,
        grace: pm2Grace(timeout, at),
        signal: app.get('shutdown_with_message').value
          ? undefined
          : signalNamed(outer.get('PM2_KILL_SIGNAL'), 'SIGINT'),
        env: new Map([...variablesOf(app.get('env')), ...variablesOf(app.get(`env_${profile}`))]),
        runs: {
          kind: 'process',
          command: commandOfApp(app),
          workdir: app.get('cwd').text?.replace(UNKNOWN, '.') ?? '.',
          reach: app.get('treekill').value === false ? 'first' : 'all',
        },
      };
    });
}

export const readPm2: Reader = (survey) =>
  survey.find(FILE, /\bscript["']?\s*[:,]/).flatMap((file) => {
    if (/\/(ecosystem|pm2)[^/]*\.(config\.\w+|json|ya?ml)$/.test(file)) return pm2Apps(survey, file);
    // A file with another name may be code that only talks to PM2, so it has to name a script.
    const apps = /\bapps["']?\s*[:=]/.test(survey.text(file)) ? pm2Apps(survey, file) : [];
    return apps.filter(({ runs }) => runs.kind === 'process' && runs.command.words[0] !== UNKNOWN);
  });
