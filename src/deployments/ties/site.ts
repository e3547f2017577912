import path from 'node:path';
import { isInside } from '../../source/paths.js';
import { resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import { allPackages, packagesAround } from './packages.js';
import { sourceOf } from './sources.js';

export type Shell = 'dash' | 'ash' | 'bash';

/** The file system in which a command runs: an image, a machine, or a checkout of the repository. */
export interface Site {
  /** What `/bin/sh` is, if that is known. */
  readonly shell: Shell | undefined;
  /** The commands that set the site up. */
  readonly installs?: readonly string[];
  /** The text of the scripts that exist only on the site, by path. */
  readonly written?: ReadonlyMap<string, string>;
  /** The paths in the repository that a path of the site may have come from, likeliest first. */
  origins(file: string): string[];
}

/** `/opt/app/dist/main.js`, then `app/dist/main.js`, and so on down to `main.js`. */
function tailsOf(file: string): string[] {
  const parts = file.split('/').filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** A machine that holds a copy of the repository at some path, run by the given file. */
export function machineSite(survey: Survey, manifest: string): Site {
  const { root } = survey.repository;
  const folders = [...packagesAround(survey, path.dirname(manifest)).map(({ folder }) => folder), root];
  return {
    shell: undefined,
    origins: (file) =>
      isInside(root, file) ? [file] : tailsOf(file).flatMap((tail) => folders.map((folder) => resolve(folder, tail))),
  };
}

/** An image whose build is not known. A path counts only if it fits exactly one package. */
export function unknownImageSite(survey: Survey): Site {
  const folders = new Set([survey.repository.root, ...survey.once(allPackages).map(({ folder }) => folder)]);
  return {
    shell: undefined,
    origins(file) {
      // A bare `index.js` or `package.json` would fit any project's image.
      for (const tail of tailsOf(file).slice(0, -1)) {
        const fits = [...folders].map((folder) => resolve(folder, tail)).filter((each) => sourceOf(survey, each));
        if (fits.length > 0) return fits.length === 1 ? fits : [];
      }
      return [];
    },
  };
}
