import picocolors from 'picocolors';
import { printable } from './printable.js';
import type { View } from './view.js';

const PIPED_WIDTH = 80;
const MIN_WIDTH = 72;
const MAX_WIDTH = 120;

/** Colour and layout. Each function that takes a user's text makes it printable first. */
export interface Terminal {
  readonly width: number;
  readonly paint: ReturnType<typeof picocolors.createColors>;
  /** The columns that a text takes. */
  measure(text: string): number;
  /** Shortens a text to at most `width` columns, dropping its end or its start. */
  clip(text: string, width: number, position?: 'start' | 'end'): string;
  /** Shortens or pads a text to exactly `width` columns. */
  fit(text: string, width: number): string;
  /** Breaks a paragraph into indented lines. */
  wrap(text: string, indent: number): string;
}

export async function openTerminal({ colour, columns }: View): Promise<Terminal> {
  // These take longer to load than the other formats take to run.
  const [{ default: truncate }, { default: stringWidth }, { default: wrapAnsi }] = await Promise.all([
    import('cli-truncate'),
    import('string-width'),
    import('wrap-ansi'),
  ]);
  const width = Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, columns || PIPED_WIDTH));
  const measure: Terminal['measure'] = (text) => stringWidth(printable(text));
  const clip: Terminal['clip'] = (text, limit, position = 'end') => truncate(printable(text), limit, { position });
  return {
    width,
    paint: picocolors.createColors(colour),
    measure,
    clip,
    fit(text, limit) {
      const clipped = clip(text, limit);
      return clipped + ' '.repeat(Math.max(0, limit - measure(clipped)));
    },
    wrap: (text, indent) =>
      wrapAnsi(printable(text), width - indent, { hard: true }).replace(/^/gm, ' '.repeat(indent)),
  };
}
