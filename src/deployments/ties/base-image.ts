import { isKnown } from '../formats/tree.js';
import type { Stage } from './dockerfile.js';
import type { Shell } from './site.js';

const OFFICIAL_IMAGE = /^(?:[^/]+\/(?:docker\/)?library\/|library\/|docker\.io\/)?([a-z]+)(?::([^@]*))?(@.*)?$/;

/** What `/bin/sh` is in an image. */
export function shellOf(base: string, runs: readonly string[] = []): Shell | undefined {
  const [, name, tag, digest] = OFFICIAL_IMAGE.exec(base) ?? [];
  if (runs.some((run) => /\bln\s[^\n&;]*\/bin\/sh\b|reconfigure[^\n&;]*dash|script[-_]shell/i.test(run)))
    return undefined;
  // Whoever publishes it, an image that is named after a distribution has that distribution's shell.
  if (/\balpine/.test(base)) return 'ash';
  if (/\b(debian|ubuntu|buster|bullseye|bookworm|trixie|focal|jammy|noble)\b/.test(base)) return 'dash';
  if (name !== 'node' || (digest && !tag)) return undefined;
  return isKnown(tag ?? '') || tag!.includes('slim') ? 'dash' : undefined;
}

export function hasJavaScriptBase({ base }: Stage): boolean {
  return /node|bun\b|deno/.test(base);
}

export function runsJavaScript(stage: Stage): boolean {
  return hasJavaScriptBase(stage) || stage.runs.some((run) => /\b(nodejs|npm|pnpm|yarn|bun)\b/.test(run));
}
