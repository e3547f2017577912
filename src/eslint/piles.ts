/**
 * A fault in another file is shown at the call that leads to it. Where several are behind one call, only the first is,
 * and the others are shown in their own files.
 */
import type { Analyser } from '../analysis/analyser.js';
import { filesRunBy } from '../analysis/findings.js';
import type { Analysis, Finding } from '../analysis/report.js';
import { suppressionOf } from '../analysis/suppressions.js';
import type { Repository } from '../source/repository.js';

/** Only a file that passes this is searched for the faults of other files' handlers, so no fault moves to any other. */
export function mayHoldFault(text: string): boolean {
  return /shut_?down|graceful|\bdrain|\.(exit|close|stop)\(/i.test(text);
}

/** Whether any of the shutdowns does something in a file. */
export function runsIn({ shutdowns }: Analysis, file: string): boolean {
  return shutdowns.some(({ shutdown }) => filesRunBy(shutdown.runs).has(file));
}

/** The findings of a handler's file that belong in the files where they are. */
export function movedFrom(
  file: string,
  findings: readonly Finding[],
  analysis: Analysis,
  { repository, analyser }: { repository: Repository; analyser: Analyser },
): Finding[] {
  const taken = new Set(findings.flatMap(({ place }) => (place.file === file ? place.start : [])));
  return findings.filter((finding) => {
    const { place, trace, handler } = finding;
    const call = trace.findLast((step) => step.place.file === file)?.place.start;
    if (!handler || call === undefined || place.file === file || suppressionOf(finding, repository)?.at.file === file)
      return false;
    const isTaken = taken.has(call);
    taken.add(call);
    const isSearched = (): boolean =>
      repository.isOwn(place.file) && mayHoldFault(repository.read(place.file).text ?? '');
    return isTaken && isSearched() && runsIn(analysis, place.file) && analyser.loadersOf(place.file).includes(file);
  });
}
