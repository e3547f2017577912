// What is done about a workload that the files do not tie to a program.
import path from 'node:path';
import { isKnown, UNKNOWN } from './formats/tree.js';
import { isHosting } from './grace.js';
import { onlyService, startScripts } from './start-scripts.js';
import type { Survey } from './survey.js';
import { hasOwnOwner, isOwnName, isThirdParty, mayBeOwn, PRIVATE_IMAGE, shortNameOf } from './ties/image-names.js';
import type { Tied } from './ties/launches.js';
import { allPackages, namesOf, packagesAround } from './ties/packages.js';
import type { Workload } from './workload.js';

function imageOf({ runs }: Workload): string {
  return (runs.kind === 'container' && runs.image) || UNKNOWN;
}

function isUnbuilt({ workload: { runs }, build }: Tied): boolean {
  return runs.kind === 'container' && !build;
}

/** Whether a workload's image may be made from this repository. */
function mayBeOwnImage(survey: Survey, workload: Workload): boolean {
  const { platform, name } = workload;
  const image = imageOf(workload);
  if (!isKnown(shortNameOf(image)) && isThirdParty(name)) return false;
  if (platform !== 'Compose') return mayBeOwn(survey, image) || PRIVATE_IMAGE.test(image);
  // A Compose file also lists official images and the owner's other products, so one shared word proves nothing.
  const short = shortNameOf(image);
  if (!isKnown(short)) return mayBeOwn(survey, name);
  return hasOwnOwner(survey, image) ? mayBeOwn(survey, short) : isOwnName(survey, short);
}

/** Where the repository has one service and one untied deployment that may be its own, the one runs the other. */
export function tieOnlyService(survey: Survey, all: readonly Tied[]): readonly Tied[] {
  const isOpen = (tied: Tied): boolean =>
    tied.launches.length === 1 &&
    tied.launches[0]!.problem !== undefined &&
    (!isUnbuilt(tied) || mayBeOwnImage(survey, tied.workload));
  const open = all.filter(isOpen);
  const targetOf = ({ workload, launches: [launch] }: Tied): string =>
    launch!.script ? path.basename(launch!.script) : shortNameOf(imageOf(workload));
  const entry = new Set(open.map(targetOf)).size === 1 ? survey.once(onlyService) : undefined;
  if (!entry || all.some(({ launches }) => launches.some((launch) => (launch.entry ?? entry) !== entry))) return all;
  const fits = (tied: Tied): boolean => {
    const { runs } = tied.workload;
    const { script } = tied.launches[0]!;
    const stem = path.parse(script ?? '').name;
    if (script) return /^(index|main|server|app|bundle)$/.test(stem) || stem === path.parse(entry).name;
    const isPlain = runs.kind === 'container' && isUnbuilt(tied) && !(runs.entrypoint ?? runs.args);
    const names = packagesAround(survey, path.dirname(entry)).flatMap(namesOf);
    return isPlain && names.includes(shortNameOf(imageOf(tied.workload)));
  };
  return all.map((tied) => {
    const [launch] = tied.launches;
    return open.includes(tied) && fits(tied)
      ? { ...tied, launches: [{ ...launch!, entry, problem: undefined }] }
      : tied;
  });
}

/** Deployments are full of other people's images. One is worth a gap only while a program is left that it could run. */
export function isWorthGap(survey: Survey, tied: Tied, all: readonly Tied[]): boolean {
  const { workload } = tied;
  if (workload.isOneOff) return false;
  // A supervisor that is not read has its gap already.
  if (survey.gaps.some(({ file, setting }) => file === tied.build?.dockerfile && setting === 'grace')) return false;
  if (!isUnbuilt(tied)) return true;
  if (!mayBeOwnImage(survey, workload)) return false;
  const entriesOf = (each: Tied): string[] => each.launches.flatMap(({ entry }) => entry ?? []);
  const isPeer = ({ workload: other }: Tied): boolean =>
    isHosting(workload) ? isHosting(other) : other.platform !== 'Docker';
  const placed = new Set(all.filter(isPeer).flatMap(entriesOf));
  const programs = [...all.flatMap(entriesOf), ...survey.once(startScripts).map(({ entry }) => entry)];
  const short = shortNameOf(imageOf(workload));
  const isNamedSo = survey.once(allPackages).some((each) => namesOf(each).includes(short));
  return isNamedSo || placed.size === 0 || programs.some((entry) => !placed.has(entry));
}
