import { commandOf, readGrace, signalNamed, variablesOf } from '../fields.js';
import { goDuration, seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Build, Command, Reader, Workload } from '../workload.js';
import { dockerfileFor, hostedProcess, impliedStart } from './builders.js';

const FILE = /\/([^/]*[._-])?fly([._-][^/]*)?\.(toml|json|ya?ml)$/;
/** A workflow that deploys to Fly.io is often called `fly.yml` too. */
const NAMES_APP = /^app\s*:|"app"\s*:\s*"/m;

function buildOf(survey: Survey, file: string, section: Tree): Build | undefined {
  const dockerfile = dockerfileFor(survey, file, section.get('dockerfile').text);
  if (!dockerfile) return undefined;
  return { dockerfile, target: section.get('build-target').text, args: new Map(variablesOf(section.get('args'))) };
}

function runsOf(survey: Survey, file: string, config: Tree, command: Command | undefined): Workload['runs'] {
  const image = config.get('build', 'image').text;
  const build = image ? undefined : buildOf(survey, file, config.get('build'));
  if (!image && !build) return hostedProcess(command ?? impliedStart(survey, config.get('app').at));
  const exec = commandOf(config.get('experimental', 'exec'));
  const entrypoint = exec ?? commandOf(config.get('experimental', 'entrypoint'));
  return { kind: 'container', image, build, init: true, entrypoint, args: exec ? undefined : command };
}

export const readFly: Reader = (survey) =>
  survey
    .find(FILE)
    .filter((file) => file.endsWith('.toml') || NAMES_APP.test(survey.text(file)))
    .flatMap((file) => {
      const config = survey.document(file);
      if (!config.exists) return [];
      const { at } = config.get('app');
      const field = config.get('kill_timeout').or(config.get('experimental', 'kill_timeout'));
      const grace = readGrace({
        platform: 'Fly.io',
        field,
        parse: (text) => seconds(text) ?? goDuration(text),
        fallback: { ms: 5000, at },
      });
      const { entries } = config.get('processes');
      const processes =
        entries.length > 0 ? entries : [[config.get('app').text ?? 'app', config.get('experimental', 'cmd')] as const];
      return processes.map(([name, command]): Workload => ({
        platform: 'Fly.io',
        name,
        at,
        grace,
        signal: signalNamed(config.get('kill_signal').text, 'SIGINT'),
        env: new Map(variablesOf(config.get('env'))),
        runs: runsOf(survey, file, config, commandOf(command)),
      }));
    });
