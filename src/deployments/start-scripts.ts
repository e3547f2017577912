import path from 'node:path';
import { isOwnCode } from '../source/file-kinds.js';
import { followCommand } from './commands/follow.js';
import type { StartScript } from './deployment.js';
import { isDevelopmentName, isTestFolder } from './development.js';
import type { Survey } from './survey.js';
import { allPackages, type Package } from './ties/packages.js';
import { machineSite } from './ties/site.js';

/** A package may have any name, but one that lies within vendored code or among tests is not the project's service. */
function mayBeService(survey: Survey, { folder }: Package): boolean {
  const relative = survey.relative(folder);
  return isOwnCode(`${path.posix.dirname(relative)}/`) && !relative.split('/').some(isTestFolder);
}

function isStartScript(name: string): boolean {
  // A package with several processes names each script after its role.
  const isRole = /^(?!.*(mock|watch|stop|kill|lint))(.*[:_-])?(worker|consumer|processor)s?$/.test(name);
  return (/^start(:|$)/.test(name) || isRole) && !isDevelopmentName(name.replaceAll(':', '-'));
}

function startedBy(survey: Survey, { folder, json }: Package, isWanted = isStartScript): StartScript[] {
  const at = { file: `${folder}/package.json`, line: 1 };
  const names = Object.keys(json.scripts ?? {}).filter(isWanted);
  return names.flatMap((command) => {
    const start = { survey, site: machineSite(survey, at.file), cwd: folder, env: new Map(), chain: [], at, command };
    return followCommand(['npm', 'run', command], start).flatMap(({ entry, preloads = [] }) =>
      entry ? { manifest: at.file, entry, preloads } : [],
    );
  });
}

/** What the packages' `start` scripts run. */
export function startScripts(survey: Survey): StartScript[] {
  const packages = survey.once(allPackages).filter((each) => mayBeService(survey, each));
  return packages.flatMap((each) => startedBy(survey, each));
}

/** The one program that the repository's scripts start, in production or in development, if there is just one. */
export function onlyService(survey: Survey): string | undefined {
  const packages = survey.once(allPackages).filter((each) => mayBeService(survey, each));
  const startsService = (name: string): boolean => /^(start|dev|serve|watch)(:|$)|worker|server/.test(name);
  const [only, another] = new Set(
    packages.flatMap((each) => startedBy(survey, each, startsService)).map(({ entry }) => entry),
  );
  return another ? undefined : only;
}
