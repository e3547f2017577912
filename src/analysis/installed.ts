/** A finding belongs in the project's code, even where the fault lies in an installed package. */
import type { TS } from '../source/compiler.js';
import { packageAround } from '../source/parse.js';
import { ownNodeOf, placeOf, type Site } from '../source/site.js';
import type { Handler } from '../timeline/timeline.js';
import type { Finding } from './report.js';

/** Moves a finding to the call that leads into the package. */
export function inOwnCode(finding: Finding, site: Site, { registrations }: Handler): Finding {
  const name = packageAround(site.node);
  if (!name) return finding;
  const sentence = ` That code is in the package \`${name}\`.`;
  return {
    ...finding,
    data: { ...finding.data, condition: `${finding.data['condition'] ?? ''}${sentence}` },
    message: finding.message + sentence,
    place: placeOf(ownNodeOf(site) ?? (registrations[0] as TS.Node)),
  };
}
