import type { Problem } from '../result.js';
import type { Terminal } from './terminal.js';

const CONTEXT_LINES = 1;

function expandTabs(text: string): string {
  return text.replaceAll('\t', '  ');
}

/** The line at fault, underlined, between its neighbours. */
export function codeFrame({ source, place, severity }: Problem, terminal: Terminal): string[] {
  const { paint, measure, clip } = terminal;
  const lines = source.split(/\r\n|[\r\n\u2028\u2029]/);
  const faulty = lines[place.line - 1];
  if (faulty === undefined) return [];
  const first = Math.max(1, place.line - CONTEXT_LINES);
  const shown = lines.slice(first - 1, place.line + CONTEXT_LINES).map(expandTabs);
  const gutter = String(first + shown.length - 1).length;
  const room = terminal.width - gutter - 7;

  // Deep indentation, or a long line, would push the fault out of sight.
  const before = expandTabs(faulty.slice(0, place.column - 1));
  const indent = Math.min(before.length, ...shown.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const marked = expandTabs(
    faulty.slice(place.column - 1, place.endLine > place.line ? undefined : place.endColumn - 1),
  );
  const leadRoom = Math.max(Math.floor(room / 3), room - measure(marked));
  const lead = clip(before.slice(indent), leadRoom, 'start');
  const underline = '^'.repeat(Math.max(1, Math.min(measure(marked), room - measure(lead))));
  const mark = severity === 'error' ? paint.red : paint.yellow;

  return shown.flatMap((text, index) => {
    const number = String(first + index).padStart(gutter);
    if (first + index !== place.line) {
      return text.trim() ? [paint.dim(`    ${number} | ${clip(text.slice(indent).trimEnd(), room)}`)] : [];
    }
    return [
      `  ${mark('>')} ${number} | ${clip(lead + text.slice(before.length).trimEnd(), room)}`,
      `    ${' '.repeat(gutter)} | ${' '.repeat(measure(lead))}${mark(underline)}`,
    ];
  });
}
