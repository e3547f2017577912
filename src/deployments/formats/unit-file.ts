import type { Line } from '../../source/place.js';
import { BrokenFile } from './broken-file.js';

export interface Directive {
  readonly section: string;
  readonly sectionAt: Line;
  readonly key: string;
  readonly value: string;
  readonly at: Line;
}

/**
 * The directives of a systemd unit or a supervisord file, in order. INI libraries keep neither lines nor repeated
 * keys, and know neither way of continuing a value: systemd's backslash and supervisord's indentation.
 */
export function parseUnitFile(text: string, file: string, dialect: 'systemd' | 'supervisord'): Directive[] {
  const directives: Directive[] = [];
  let [section, sectionAt] = ['', { file, line: 1 }];
  let keyIndent = Infinity;
  text.split('\n').forEach((raw, index) => {
    const at = { file, line: index + 1 };
    const line = (dialect === 'supervisord' ? raw.replace(/\s[;#].*/s, '') : raw).trim();
    if (line === '' || /^[#;]/.test(line)) return;
    const indent = raw.search(/\S/);
    const last = directives.at(-1);
    const separator = line.search(dialect === 'systemd' ? /=/ : /[=:]/);
    if (last && (dialect === 'systemd' ? last.value.endsWith('\\') : indent > keyIndent)) {
      directives[directives.length - 1] = { ...last, value: `${last.value.replace(/\\$/, '').trim()} ${line}`.trim() };
    } else if (line.startsWith('[') && line.endsWith(']')) {
      [section, sectionAt, keyIndent] = [line.slice(1, -1), at, Infinity];
    } else if (separator > 0 && !line.startsWith('[')) {
      keyIndent = indent;
      const [key, value] = [line.slice(0, separator).trim(), line.slice(separator + 1).trim()];
      directives.push({ section, sectionAt, key, value, at });
    } else {
      throw new BrokenFile('this line is neither a section nor a setting', at.line);
    }
  });
  return directives;
}
