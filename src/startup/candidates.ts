import { CATALOGUE } from '../libraries/catalogue.js';
import type { Settings } from '../settings/settings.js';

const LISTENS =
  /process[\s)!]*\??\.\s*(on|once|addListener|prepend(Once)?Listener)\b|\(\s*process\s*,|addSignalListener/;
/** A listener on something that only turns out to be the process, such as an injected copy of it. */
const NAMES_SIGNAL = /\.(on|once)\(\s*['"`]SIG(TERM|INT)/;

const LIBRARY_WORDS = new RegExp(
  CATALOGUE.flatMap(({ registrars = [] }) => registrars)
    .map((word) => word.replace(/[^\w]/g, '\\$&'))
    .join('|'),
);

/** A text test that every file with a handler passes and few others do. It needs no parser. */
export function mayHoldHandler(text: string, settings: Settings): boolean {
  if (text.includes('SIG') ? LISTENS.test(text) || NAMES_SIGNAL.test(text) : LISTENS.test(text) && /signal/i.test(text))
    return true;
  return (
    LIBRARY_WORDS.test(text) || settings.registrars.some((name) => text.includes(name.slice(name.lastIndexOf('.') + 1)))
  );
}
