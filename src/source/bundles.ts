import { createRequire } from 'node:module';
import manifest from '../../package.json' with { type: 'json' };

/** The path of a file that the build puts in this package's `dist`. */
export function bundlePath(name: string): string {
  return createRequire(import.meta.url)
    .resolve(`${manifest.name}/package.json`)
    .replace(/package\.json$/, `dist/${name}`);
}
