/** Picks, from all that the rules find for a file, what ESLint shows in it. */
import path from 'node:path';
import { merged } from '../analysis/findings.js';
import type { Finding } from '../analysis/report.js';
import { suppressionOf } from '../analysis/suppressions.js';
import { accepts, codeAt, findBaseline, readBaseline, tally } from '../settings/baseline.js';
import { once } from '../source/memoise.js';
import { normalise } from '../source/paths.js';
import type { Repository } from '../source/repository.js';
import type { Answer, Question } from './engine.js';

export function toShow(
  found: Answer['findings'],
  repository: Repository,
  { file, setup }: Question,
): Answer['findings'] {
  const unused = once(() => {
    const baseline = findBaseline(normalise(setup.cwd), path.posix.dirname(file), repository.root);
    return tally(baseline ? readBaseline(baseline) : []);
  });
  const isAccepted = ({ rule, place }: Finding): boolean =>
    accepts(unused(), { rule, file: place.file, code: codeAt(place, repository.read(place.file).text ?? '') });

  function shown(findings: readonly Finding[]): Finding[] {
    // ESLint hides these itself, and would call the comment unused if it did not get them.
    const silenced = findings.filter((finding) => suppressionOf(finding, repository)?.at.file === file);
    const others = merged(findings.filter((finding) => !silenced.includes(finding)));
    const inOrder = others.sort((first, second) => first.place.start - second.place.start);
    return [...silenced, ...inOrder.filter((finding) => !isAccepted(finding))];
  }
  return new Map([...found].map(([name, findings]) => [name, shown(findings)]));
}
