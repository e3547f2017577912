/** The answer for each service, and the gaps that leave one open. */
import type { Service } from '../../rules/rule.js';
import type { Settings } from '../settings/settings.js';
import { isSource } from '../source/file-kinds.js';
import type { Gap } from '../source/place.js';
import { eventsOf, type GraceSource } from '../timeline/shutdown.js';
import { distinct, keyOfGap, leftToRunner, lineOf, noIntake, unheard } from './gaps.js';
import type { Program } from './programs.js';
import { asJob } from './remedies.js';
import type { Answers, OpenGap, ServiceSummary } from './report.js';
import { hasIntake, type Roles } from './roles.js';
import { summariseService } from './summary.js';

/** A program that is no tool. */
export interface Candidate {
  readonly program: Program;
  /** It, as each deployment runs each configuration. */
  readonly ways: readonly Service[];
  readonly settings: Settings;
  readonly grace: () => GraceSource | undefined;
}

/** Only a package can start intake out of sight. */
function mayHideIntake({ processes }: Program): boolean {
  return [...processes].some(({ packages }) => packages.some((name) => !name.startsWith('node:')));
}

/** A program that shows neither a handler nor intake is a service only on someone's word. */
function isService({ program }: Candidate, roles: Roles): boolean {
  const { entry, processes, shutdowns } = program;
  if (shutdowns.size > 0 || [...processes].some((one) => hasIntake(one) || one.runs.length > 0)) return true;
  return roles.isDeclared(entry) && !roles.runsToItsEnd(entry) && mayHideIntake(program);
}

/** An unseen call of the clean path that leaves an intake's answer open has a gap that says so. Any other changes nothing. */
function isSettled(
  { file, line, setting, verdict }: Gap,
  { shutdowns }: Program,
  { intakes }: ServiceSummary,
): boolean {
  if (setting !== 'intakeStops' || verdict || intakes.length === 0) return false;
  return [...shutdowns.values()]
    .flatMap(({ shutdown }) => eventsOf(shutdown.runs.clean, 'unseen'))
    .some(({ site }) => lineOf(site.node).file === file && lineOf(site.node).line === line);
}

function isOfHandler({ file, verdict }: Gap): boolean {
  return verdict === 'handled' && isSource(file);
}

function gapsOf({ program, ways }: Candidate, summary: ServiceSummary): Gap[] {
  // One report says that the hooks are not enabled, or one gap what may enable them.
  const areHooksOff = ways.some(({ hasIdleHooks, intakes }) => hasIdleHooks && intakes.length > 0);
  const ofRunner = summary.intakes.some(({ bounded }) => bounded === 'unknown')
    ? [...program.processes].flatMap(({ runs }) => runs.flatMap(leftToRunner))
    : [];
  const own = [...program.gaps, ...ofRunner].filter(
    (gap) => !isSettled(gap, program, summary) && !(areHooksOff && isOfHandler(gap)),
  );
  if (!summary.isHandled && !own.some(isOfHandler))
    return [
      ...own,
      ...ways
        .filter(({ intakes }) => intakes.length > 0 || mayHideIntake(program))
        .flatMap(unheard)
        .slice(0, 1),
    ];
  const isEmpty = own.length === 0 && summary.intakes.length === 0 && mayHideIntake(program);
  return isEmpty && ways.length > 0 ? [noIntake(program.entry)] : own;
}

/** `others` are the gaps that belong to no one program. */
export function answersFor(
  candidates: readonly Candidate[],
  others: readonly Gap[],
  roles: Roles,
): Omit<Answers, 'tools'> {
  const gaps = new Map<string, OpenGap>();
  const services = candidates
    .filter((candidate) => isService(candidate, roles))
    .map((candidate) => {
      const summary = summariseService(candidate);
      for (const gap of distinct(gapsOf(candidate, summary)))
        gaps.set(keyOfGap(gap), asJob(gap, [...(gaps.get(keyOfGap(gap))?.services ?? []), summary.id]));
      return summary;
    });
  for (const gap of distinct(others)) {
    const readers = candidates.filter(
      ({ program }) => gap.unchecked && [...program.processes].some(({ contents }) => contents.has(gap.file)),
    );
    const job = asJob(
      gap,
      readers.map(({ program }) => program.id),
    );
    const matters = services.length > 0 || job.verdict !== 'grace' || gap.setting === 'deployments';
    if (matters && !gaps.has(keyOfGap(gap))) gaps.set(keyOfGap(gap), job);
  }
  return { services, gaps: [...gaps.values()] };
}
