import path from 'node:path';
import { isInside } from '../../source/paths.js';
import { isDevelopmentStage } from '../development.js';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { isHosting } from '../grace.js';
import { composeBuilds } from '../platforms/compose.js';
import { dockerfiles } from '../platforms/docker.js';
import type { Survey } from '../survey.js';
import type { Build, Workload } from '../workload.js';
import { runsJavaScript } from './base-image.js';
import { stageOf } from './dockerfile.js';
import { hasOwnOwner, isThirdParty, mayBeOwn, shortNameOf, PRIVATE_IMAGE, untagged } from './image-names.js';
import { allPackages, namesOf, packagesAround, unscoped, type Package } from './packages.js';
import { pipelineBuilds, type NamedBuild } from './pipelines.js';

function onlyBuild(builds: readonly Build[]): Build | undefined {
  const distinct = new Set(builds.map(({ dockerfile, target }) => `${dockerfile} ${target ?? ''}`));
  return distinct.size === 1 ? builds[0] : undefined;
}

function namedBuilds(survey: Survey): NamedBuild[] {
  const all = [...composeBuilds(survey), ...pipelineBuilds(survey)];
  return all.filter(({ build }) => !survey.isForDevelopment(build.dockerfile) && !isDevelopmentStage(build.target));
}

/** The build that the repository declares for an image, in Compose, Skaffold, a workflow or a script. */
function declaredBuild(survey: Survey, image: string): Build | undefined {
  const sameAs = (key: (image: string) => string): Build[] =>
    survey
      .once(namedBuilds)
      .flatMap(({ images, build }) => (images.some((each) => key(each) === key(image)) ? build : []));
  if (!isKnown(shortNameOf(image)) || shortNameOf(image) === '' || shortNameOf(image) === 'node') return undefined;
  return (
    onlyBuild(sameAs(String)) ??
    onlyBuild(sameAs(untagged)) ??
    (isThirdParty(image) ? undefined : onlyBuild(sameAs(shortNameOf)))
  );
}

function programDockerfiles(survey: Survey): string[] {
  return dockerfiles(survey).filter((dockerfile) => {
    const stage = stageOf(survey, { dockerfile });
    return stage && (stage.cmd ?? stage.entrypoint) && !isThirdParty(stage.base);
  });
}

/** Whether a file such as `Dockerfile.arm64` is another way to build the same program. */
function isVariantOf(survey: Survey, dockerfile: string, other: string): boolean {
  const startOf = (file: string): string => {
    const stage = stageOf(survey, { dockerfile: file });
    return JSON.stringify([stage?.workdir, stage?.entrypoint?.words, stage?.cmd?.words]);
  };
  return other.startsWith(`${dockerfile}.`) && startOf(other) === startOf(dockerfile);
}

function imageOf({ runs }: Workload): string | undefined {
  return runs.kind === 'container' && !runs.build ? (runs.image ?? UNKNOWN) : undefined;
}

/**
 * The build that is left when there is no other: the package around the manifest has one Dockerfile, and either its
 * manifests name just one image that is not someone else's, or the image has the project's name.
 */
function remainingBuild(
  survey: Survey,
  workload: Workload,
  image: string,
  all: readonly Workload[],
): Build | undefined {
  const [owner] = packagesAround(survey, path.dirname(workload.at.file));
  const scope = owner?.folder ?? survey.repository.root;
  const [dockerfile, ...others] = survey
    .once(programDockerfiles)
    .filter((file) => isInside(scope, file))
    .sort();
  if (!dockerfile) return undefined;
  if (namesOf(owner).includes(shortNameOf(image)) && others.every((other) => isVariantOf(survey, dockerfile, other)))
    return { dockerfile };
  if (others.length > 0) return undefined;
  // A Compose file is mostly other people's images, so being the only unknown one proves little there.
  if (workload.platform === 'Compose' || isThirdParty(image) || shortNameOf(image) === 'node') return undefined;
  const isBuiltElsewhere = all.some(
    (each) => isHosting(each) && each.runs.kind === 'container' && each.runs.build?.dockerfile === dockerfile,
  );
  const looksOwn = PRIVATE_IMAGE.test(image) || mayBeOwn(survey, image) || mayBeOwn(survey, workload.name);
  if (isBuiltElsewhere || !looksOwn) return undefined;
  const images = all
    .filter((each) => each.platform !== 'Compose' && isInside(scope, each.at.file))
    .flatMap((each) => imageOf(each) ?? []);
  const isOnlyImage = images.every(
    (each) => isThirdParty(each) || shortNameOf(each) === shortNameOf(image) || !isKnown(shortNameOf(each)),
  );
  return isOnlyImage && runsJavaScript(stageOf(survey, { dockerfile })!) ? { dockerfile } : undefined;
}

/** The Dockerfile of the one workspace that an image of the project's is named after, unless it has another name. */
function workspaceBuild(survey: Survey, image: string): Build | undefined {
  const name = shortNameOf(image);
  const isNamedSo = ({ name: own }: Package): boolean =>
    own.replace('/', '-') === `@${name}` || (unscoped(own) === name && hasOwnOwner(survey, image));
  const [workspace, another] = survey.once(allPackages).filter(isNamedSo);
  if (!workspace || another || workspace.folder === survey.repository.root) return undefined;
  const isItsOwn = (file: string): boolean => isInside(workspace.folder, file);
  const programs = survey.once(programDockerfiles).filter(isItsOwn);
  // A front end's image is a web server's, with no program of the project's in it.
  const [dockerfile, ...others] = (programs.length > 0 ? programs : dockerfiles(survey).filter(isItsOwn)).sort();
  if (!dockerfile || !others.every((other) => isVariantOf(survey, dockerfile, other))) return undefined;
  const names = survey
    .once(namedBuilds)
    .flatMap(({ build, images }) => (build.dockerfile === dockerfile ? images : []));
  return names.map(shortNameOf).some((each) => isKnown(each) && each !== name) ? undefined : { dockerfile };
}

/** How a container's image is built, if the repository shows it. */
export function buildOf(survey: Survey, workload: Workload, all: readonly Workload[]): Build | undefined {
  const image = imageOf(workload);
  if (image === undefined) return workload.runs.kind === 'container' ? workload.runs.build : undefined;
  return declaredBuild(survey, image) ?? remainingBuild(survey, workload, image, all) ?? workspaceBuild(survey, image);
}
