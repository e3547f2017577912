import path from 'node:path';
import type { Survey } from '../survey.js';
import type { Copy, Stage } from './dockerfile.js';
import { foldersToRoot, packageAt } from './packages.js';

function contextCopies(stage: Stage, seen = new Set<Stage>()): Copy[] {
  if (seen.has(stage)) return [];
  seen.add(stage);
  return stage.copies.flatMap((copy) => (copy.from ? contextCopies(copy.from, seen) : [copy]));
}

function allFolders(survey: Survey): Set<string> {
  const folders = new Set<string>();
  for (const file of survey.repository.files)
    for (let folder = path.dirname(file); !folders.has(folder); folder = path.dirname(folder)) folders.add(folder);
  return folders;
}

/** Where nothing names the context, it is the nearest folder that holds the most of what the Dockerfile copies. */
export function inferContext(survey: Survey, dockerfile: string, stage: Stage): string {
  const sources = contextCopies(stage).map(({ source }) => source.replace('*', ''));
  const exists = (file: string): boolean => survey.repository.has(file) || survey.once(allFolders).has(file);
  const score = (folder: string): number =>
    sources.filter((source) => exists(folder + source)).length + (packageAt(survey, folder) ? 0.5 : 0);
  return foldersToRoot(survey, path.dirname(dockerfile)).reduce((best, next) =>
    score(next) > score(best) ? next : best,
  );
}
