/** Picks, from all that the rules find for a file, what ESLint shows in it. */
import path from 'node:path';
import { merged, placeInEntry } from '../analysis/findings.js';
import type { Finding } from '../analysis/report.js';
import { suppressionOf } from '../analysis/suppressions.js';
import { accepts, codeAt, findBaseline, readBaseline, tally } from '../settings/baseline.js';
import { once } from '../source/memoise.js';
import { normalise } from '../source/paths.js';
import type { Repository } from '../source/repository.js';
import type { Setup } from './projects.js';

export function toShow(findings: readonly Finding[], repository: Repository, file: string, setup: Setup): Finding[] {
  const unused = once(() => {
    const baseline = findBaseline(normalise(setup.cwd), path.posix.dirname(file), repository.root);
    return tally(baseline ? readBaseline(baseline) : []);
  });
  const isAccepted = (finding: Finding): boolean =>
    [finding.place, ...(finding.handler ? [] : [placeInEntry(finding)])].some((place) =>
      accepts(unused(), {
        rule: finding.rule,
        file: place.file,
        code: codeAt(place, repository.read(place.file).text ?? ''),
      }),
    );

  // ESLint hides these itself, and would call the comment unused if it did not get them.
  const silenced = findings.filter((finding) => suppressionOf(finding, repository)?.at.file === file);
  const others = merged(findings.filter((finding) => !silenced.includes(finding)));
  const accepted = new Set(
    others.toSorted((first, second) => first.place.start - second.place.start).filter(isAccepted),
  );
  return [...silenced, ...others.filter((finding) => !accepted.has(finding))];
}
