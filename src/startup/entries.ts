import path from 'node:path';
import type { Project } from './project.js';

const USUAL_NAME = /^(main|index|server|app|worker|start|www|bootstrap|entry)\b/;
const ONE_OFF =
  /(^|\/)(scripts?|seeds?|seeders?|migrations?|examples?|tools?|benchmarks?|demos?|cli)(\/|\.)|(seed|migrat)\w*\.\w+$/;

/** What counts against an entry, besides each folder on its path. */
const PENALTY = { oneOff: 100, notStarted: 10, unusualName: 10, perImport: 0.1 };
/** An entry that ranks this far below the best is not tried. */
const MAX_SPREAD = 15;

/** The lower, the likelier it is that a service starts there. */
function rank(project: Project, entry: string, distance: number): number {
  const relative = path.posix.relative(project.packageOf(entry), entry);
  const { main, scripts } = project.manifestIn(project.packageOf(entry));
  const stem = path.posix.basename(entry).replace(/\.\w+$/, '');
  const isStarted = [scripts?.start, main].some((command) => typeof command === 'string' && command.includes(stem));
  return (
    (ONE_OFF.test(relative) ? PENALTY.oneOff : 0) +
    (isStarted ? 0 : PENALTY.notStarted) +
    (USUAL_NAME.test(stem) ? 0 : PENALTY.unusualName) +
    relative.split('/').length +
    distance * PENALTY.perImport
  );
}

/** The files in `folder` from which Node may be started so that it loads `file`, likeliest first. */
export function entriesOf(project: Project, file: string, folder: string, deployed: ReadonlySet<string>): string[] {
  const ancestors = [...project.importers.ancestorsOf(file, folder)];
  const known = ancestors.filter(([ancestor]) => deployed.has(ancestor));
  const roots =
    known.length > 0
      ? known
      : ancestors.filter(
          ([ancestor]) =>
            project.importers.of(ancestor, folder).length === 0 ||
            (USUAL_NAME.test(path.posix.basename(ancestor)) && isStartedByScript(project, ancestor)),
        );
  const ranked = roots
    .map(([entry, distance]) => ({ entry, rank: rank(project, entry, distance) }))
    .sort((first, second) => first.rank - second.rank);
  const [best] = ranked;
  return ranked
    .filter((one) => known.length > 0 || one.rank < (best?.rank ?? 0) + MAX_SPREAD)
    .map(({ entry }) => entry);
}

/** An entry file that exports its server is often imported back by the files that it loads. */
function isStartedByScript(project: Project, file: string): boolean {
  const { scripts } = project.manifestIn(project.packageOf(file));
  const stem = path.posix.relative(project.packageOf(file), file).replace(/^src\/|\.\w+$/g, '');
  return ['start', 'dev'].some((name) =>
    new RegExp(`(\\s|\\./|(src|dist|build)/)${stem.replace(/\W/g, '\\$&')}(\\.\\w+)?(\\s|$)`).test(
      String(scripts?.[name]),
    ),
  );
}
