import type { Settings } from '../settings/settings.js';
import type { Gap, Line } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import type { Deployment, Deployments } from './deployment.js';
import { isHosting, isLastResort } from './grace.js';
import { readCloudRun } from './platforms/cloud-run.js';
import { readCompose } from './platforms/compose.js';
import { readDocker } from './platforms/docker.js';
import { readEcs } from './platforms/ecs.js';
import { readFly } from './platforms/fly.js';
import { readHelm } from './platforms/helm.js';
import { readHeroku } from './platforms/heroku.js';
import { readKubernetes } from './platforms/kubernetes.js';
import { readKustomize } from './platforms/kustomize.js';
import { readPm2 } from './platforms/pm2.js';
import { readRailway } from './platforms/railway.js';
import { readRender } from './platforms/render.js';
import { readSupervisord } from './platforms/supervisord.js';
import { readSystemd } from './platforms/systemd.js';
import { noteUnreadDeployments } from './platforms/unread.js';
import { startScripts } from './start-scripts.js';
import { Survey } from './survey.js';
import { tie } from './tie.js';
import type { Reader } from './workload.js';

export type { Deployment, Deployments } from './deployment.js';
export { isHosting, withGraceThatCounts } from './grace.js';

const READERS: readonly Reader[] = [
  readKubernetes,
  readKustomize,
  readHelm,
  readCloudRun,
  readEcs,
  readFly,
  readHeroku,
  readRender,
  readRailway,
  readSystemd,
  readPm2,
  readSupervisord,
  readCompose,
  readDocker,
];

function readAll(survey: Survey, settings: Settings): Omit<Deployments, 'started'> {
  noteUnreadDeployments(survey);
  const { deployments, untied } = tie(
    survey,
    READERS.flatMap((read) => read(survey)),
    settings,
  );
  // A deployment that could not be read or tied may be the real one, and then Compose's default would be a guess.
  const mayRunElsewhere = survey.hasUnreadWorkload || untied.some(isHosting);
  const isOpen = ({ setting }: Gap): boolean => setting !== 'grace' || settings.graceMs === undefined;
  const all = deployments.map((each) => ({
    ...each,
    mayRunElsewhere,
    grace: mayRunElsewhere && isLastResort(each.grace) ? undefined : each.grace,
    doubts: each.doubts.filter(isOpen),
  }));
  return { all, gaps: survey.gaps.filter(isOpen) };
}

/** Whether one deployment shows another, which is named like a variant for development, to be just that. */
function outranks(plain: Deployment, doubtful: Deployment): boolean {
  return plain.entry === doubtful.entry && (isHosting(plain) || !isHosting(doubtful) || doubtful.platform === 'PM2');
}

/** Every way in which the repository's files say that one of its Node programs is run. Nothing is executed. */
export function readDeployments(repository: Repository, settings: Settings): Deployments {
  const survey = new Survey(repository);
  const { all, gaps } = readAll(survey, settings);
  const isDoubtful = ({ file }: Line): boolean => survey.doubtful.has(file);
  // They are read apart, as a second manifest or Dockerfile for one program would unsettle the ties of the first.
  const more = survey.doubtful.size > 0 ? readAll(new Survey(repository, true), settings) : { all: [], gaps: [] };
  const rescued = more.all.filter((each) => isDoubtful(each.at) && !all.some((plain) => outranks(plain, each)));
  return {
    all: [...all, ...rescued],
    started: survey.once(startScripts),
    gaps: [...gaps, ...(all.some(isHosting) ? [] : more.gaps.filter(isDoubtful))],
  };
}
