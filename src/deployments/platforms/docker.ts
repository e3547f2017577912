import { isDevelopmentStage } from '../development.js';
import type { Survey } from '../survey.js';
import { stageOf } from '../ties/dockerfile.js';
import type { Reader } from '../workload.js';

export function dockerfiles(survey: Survey): string[] {
  return survey.find(
    /\/(Docker|Container)file([._-](?!.*dockerignore)[^/]*)?$|\.dockerfile$/i,
    /^\s*(CMD|ENTRYPOINT)\s/im,
  );
}

/** A bare Dockerfile shows the signal and the start command, but not who stops the container, or how patiently. */
export const readDocker: Reader = (survey) =>
  dockerfiles(survey).flatMap((dockerfile) => {
    const stage = stageOf(survey, { dockerfile });
    if (!stage || isDevelopmentStage(stage.name)) return [];
    return {
      platform: 'Docker',
      name: survey.relative(dockerfile),
      at: (stage.cmd ?? stage.entrypoint ?? stage).at,
      grace: undefined,
      signal: 'image',
      env: new Map(),
      runs: { kind: 'container', build: { dockerfile } },
    };
  });
