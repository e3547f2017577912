/** A finding belongs in the project's code, even where the fault lies in an installed package. */
import path from 'node:path';
import { installedNameOf } from '../source/installed.js';
import type { TS } from '../source/compiler.js';
import { packageAround } from '../source/parse.js';
import { ownNodeOf, placeOf, type Site } from '../source/site.js';
import type { Handler } from '../timeline/timeline.js';
import type { Finding } from './report.js';

/** Moves a finding to the call that leads into the package, and drops each edit of a package's script. */
export function inOwnCode(finding: Finding, site: Site, { registrations }: Handler): Finding {
  const root = path.posix.dirname(placeOf(registrations[0] as TS.Node).file);
  const name = packageAround(site.node);
  const isOwn = ({ file }: { file: string }): boolean => installedNameOf(root, file) === undefined;
  const edits = {
    fix: finding.fix && isOwn(finding.fix) ? finding.fix : undefined,
    suggestions: finding.suggestions.filter(({ fix }) => isOwn(fix)),
  };
  if (!name) return { ...finding, ...edits };
  const sentence = ` That code is in the package \`${name}\`.`;
  return {
    ...finding,
    ...edits,
    data: { ...finding.data, condition: `${finding.data['condition'] ?? ''}${sentence}` },
    message: finding.message + sentence,
    place: placeOf(ownNodeOf(site) ?? (registrations[0] as TS.Node)),
  };
}
