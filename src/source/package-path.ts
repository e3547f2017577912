import { createRequire } from 'node:module';
import path from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { once } from './memoise.js';

const home = once(() => path.dirname(createRequire(import.meta.url).resolve(`${manifest.name}/package.json`)));

/** The path of a file that ships in this package, such as a bundle or a rule's page. */
export function packagePath(relative: string): string {
  return path.join(home(), relative);
}
