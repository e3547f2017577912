/** What the name and folder of a deployment file say about whether it is only for development or tests. */
import path from 'node:path';

const ENVIRONMENT = 'dev|devel|develop|development|local|tests?|testing|e2e';
/** Containers are also made to build and debug in. Elsewhere these words name a service or a pipeline. */
const CONTAINER_USE = `${ENVIRONMENT}|ci|debug|build`;

const ANY_WORD = new RegExp(`(^|[._-])(${CONTAINER_USE})([._-]|$)`, 'i');
const DOCKERFILE = /(docker|container)file/i;
const DOCKERFILE_VARIANT = new RegExp(`(^|[._-])(${CONTAINER_USE})(\\.|$|[_-](docker|container)file)`, 'i');
const WHOLE_PART = new RegExp(`(^|\\.)(${ENVIRONMENT})(\\.|$)`, 'i');
const LAST_WORD = new RegExp(`[_-](${ENVIRONMENT})(\\.|$)`, 'i');
const TEST_FOLDER = /^(tests?|e2e|_*fixtures_*|__tests__|testdata|\.devcontainer|benchmarks?)$/i;
const ENVIRONMENT_FOLDER = /^(dev|development|local)$/i;
const TEST_WORD = /(^|[-_])(tests?|e2e)([-_]|$)/i;

/** `maybe` is for a word that could as well be part of a service's name, as in `ab-test.yaml`. */
export type ForDevelopment = 'yes' | 'maybe' | 'no';

/** Whether any word of a name says so, which is enough for a Compose file or a stage. */
export function isDevelopmentName(name: string): boolean {
  return ANY_WORD.test(name);
}

export function isDevelopmentStage(name = ''): boolean {
  return new RegExp(`^(${ENVIRONMENT})(?![a-z])`, 'i').test(name);
}

export function isTestFolder(name: string): boolean {
  return TEST_FOLDER.test(name);
}

/** `relative` is the file's path from the root. `isPackage` is asked about folders of that path. */
export function forDevelopment(relative: string, isPackage: (folder: string) => boolean): ForDevelopment {
  const name = path.posix.basename(relative);
  if ((DOCKERFILE.test(name) ? DOCKERFILE_VARIANT : WHOLE_PART).test(name)) return 'yes';
  let verdict: ForDevelopment = LAST_WORD.test(name) ? 'maybe' : 'no';
  const folders = relative.split('/').slice(0, -1);
  for (const [index, folder] of folders.entries()) {
    if (isTestFolder(folder)) return 'yes';
    if (!ENVIRONMENT_FOLDER.test(folder) && !TEST_WORD.test(folder)) continue;
    // A package is named after its service, and so may a folder of manifests be.
    const mayNameService = TEST_WORD.test(folder) && !DOCKERFILE.test(name) && !/compose/i.test(name);
    if (!mayNameService && !isPackage(folders.slice(0, index + 1).join('/'))) return 'yes';
    verdict = 'maybe';
  }
  return verdict;
}
