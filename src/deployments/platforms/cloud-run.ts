import type { Line } from '../../source/place.js';
import type { Grace } from '../deployment.js';
import { parseArguments } from '../formats/arguments.js';
import { isKnown } from '../formats/tree.js';
import { assignments } from '../formats/words.js';
import type { Survey } from '../survey.js';
import { buildFrom, buildsIn, commandsIn, PIPELINE } from '../ties/pipelines.js';
import type { Build, Command, Reader, Workload } from '../workload.js';

const DEPLOY = /\bgcloud\s+(?:(?:alpha|beta)\s+)?run\s+(?:deploy|services\s+update)\s/;
const ACTION = /uses:\s*google-github-actions\/deploy-cloudrun/;
const CLOUD_BUILD_STEP = /["'\s]run["']?[,\s-]+["']?deploy\b/;

/** Cloud Run's grace period cannot be changed. */
export function cloudRunGrace(at: Line): Grace {
  return { ms: 10_000, platform: 'Cloud Run', at, isDefault: true };
}

/** The same deployments as an action's inputs or a Cloud Build step's arguments, put as the command's arguments. */
function stepsIn(survey: Survey, file: string): { args: string[]; at: Line }[] {
  const document = survey.document(file);
  const actions = document
    .get('jobs')
    .entries.flatMap(([, job]) => job.get('steps').items)
    .filter((step) => ACTION.test(`uses: ${step.get('uses').text}`) && !step.get('with', 'job').exists)
    .map((step) => ({
      at: step.at,
      args: [
        step.get('with', 'service').text ?? '',
        ...step.get('with').entries.map(([key, value]) => `--${key}=${value.text}`),
      ],
    }));
  const steps = document.get('steps').items.map((step) => ({ at: step.at, args: step.get('args').texts }));
  return [
    ...actions,
    ...steps
      .filter(({ args }) => args[0] === 'run' && args[1] === 'deploy')
      .map(({ at, args }) => ({ at, args: args.slice(2) })),
  ];
}

/** A pipeline that builds one image and deploys one whose name is computed deploys the one it built. */
function buildOfImage(survey: Survey, pipeline: string, image: string | undefined): Build | undefined {
  const [built, another] = survey.once(buildsIn, pipeline);
  const isComputed = !isKnown(image) || image.includes('$');
  return isComputed && !another ? built?.build : undefined;
}

function workloadOf(survey: Survey, args: readonly string[], at: Line): Workload[] {
  const options = parseArguments(args, /^--(image|source|command|args|(set|update)-env-vars|region|project|platform)$/);
  const [image] = options.values('--image');
  const [source] = options.values('--source');
  if (image === undefined && source === undefined) return [];
  const build = source === undefined ? buildOfImage(survey, at.file, image) : buildFrom(survey, at.file, source);
  const list = (...names: string[]): string[] => options.values(...names).flatMap((value) => value.split(','));
  const command = (name: string): Command | undefined => (options.has(name) ? { words: list(name), at } : undefined);
  return [
    {
      platform: 'Cloud Run',
      name: options.operands[0] ?? 'service',
      at,
      grace: cloudRunGrace(at),
      signal: 'SIGTERM',
      env: new Map(assignments(list('--set-env-vars', '--update-env-vars'))),
      runs: { kind: 'container', image, build, entrypoint: command('--command'), args: command('--args') },
    },
  ];
}

/** Services that a workflow or script deploys. Those written as YAML are read with Knative's. */
export const readCloudRun: Reader = (survey) => {
  const commands = survey.find(PIPELINE, DEPLOY).flatMap((file) => commandsIn(survey, file, DEPLOY));
  const files = [...survey.find(PIPELINE, ACTION), ...survey.find(/\/cloudbuild[^/]*\.ya?ml$/, CLOUD_BUILD_STEP)];
  return [...commands, ...files.flatMap((file) => stepsIn(survey, file))].flatMap(({ args, at }) =>
    workloadOf(survey, args, at),
  );
};
