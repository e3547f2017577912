import type { Content } from '../source/disk.js';
import { memoise, remember } from '../source/memoise.js';

/** What follows each `export`, up to where its names end: a declaration's head, or a list in braces. */
const EXPORTS = /\bexport\s+(?:type\s+)?(?:\{[^}]*\}|(?:const|let|var)\s*[{[][^=]*|[^\n(={]*)/g;

function exportsIn({ text = '' }: Content): string {
  const found = text.match(EXPORTS)?.join('\n');
  // CommonJS, and a declaration of several variables, may export a name anywhere.
  return found === undefined || /\bexport (const|let|var) \w+\b[^\n({[]*,\s/.test(text) ? text : found;
}

export const mayExportFrom = memoise((content: Content): ((name: string) => boolean) => {
  const exported = exportsIn(content);
  return exported.includes('export *') ? () => true : remember((name) => exported.includes(name));
});
