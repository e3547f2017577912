// What the platforms that build a repository themselves have in common.
import type { Line } from '../../source/place.js';
import { UNKNOWN } from '../formats/tree.js';
import { beside, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Command, Process } from '../workload.js';

/** The Dockerfile that a hosted builder uses: the one beside its configuration, or one named from there or the root. */
export function dockerfileFor(survey: Survey, config: string, named: string | undefined): string | undefined {
  const relative = named?.replace(/^\//, '');
  const places = relative
    ? [beside(config, relative), resolve(survey.repository.root, relative)]
    : [beside(config, 'Dockerfile')];
  return places.find((file) => survey.repository.has(file));
}

/** With no Dockerfile and no command, a hosted builder runs the `start` script of the package that it is given. */
export function impliedStart(survey: Survey, at: Line): Command {
  return { words: survey.repository.has(beside(at.file, 'package.json')) ? ['npm', 'start'] : [UNKNOWN], at };
}

/** A command that runs in a checkout, where only the first process is signalled. */
export function hostedProcess(command: Command, workdir = '.'): Process {
  return { kind: 'process', command, workdir, reach: 'first' };
}
