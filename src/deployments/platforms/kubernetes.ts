import { isInside } from '../../source/paths.js';
import type { Tree } from '../formats/tree.js';
import { DATA_FILE, type Survey } from '../survey.js';
import type { Reader } from '../workload.js';
import { chartFolders } from './helm-releases.js';
import { kustomizedFiles } from './kustomize.js';
import { HAS_CONTAINERS, resourcesIn, workloadsOf } from './resources.js';

/** The resources of the files that are applied as they are, and not through Helm or Kustomize. */
function plainResources(survey: Survey, text: RegExp): Tree[] {
  const charts = chartFolders(survey);
  return survey
    .find(DATA_FILE, text)
    .filter((file) => /\bapiVersion\b/.test(survey.text(file)) && !survey.once(kustomizedFiles).has(file))
    .filter((file) => !charts.some((chart) => isInside(chart, file)))
    .flatMap((file) => resourcesIn(survey, file));
}

function resourcesOfKind(survey: Survey, kind: string): Tree[] {
  return plainResources(survey, new RegExp(`\\bkind["']?\\s*:\\s*["']?${kind}\\b`));
}

export const readKubernetes: Reader = (survey) =>
  workloadsOf(survey, plainResources(survey, HAS_CONTAINERS), 'Kubernetes', (kind) =>
    survey.once(resourcesOfKind, kind),
  );
