import { CATALOGUE } from '../libraries/catalogue.js';
import type { Settings } from '../settings/settings.js';

const LISTENS =
  /process[\s)!]*\??\.\s*(on|once|addListener|prepend(Once)?Listener)\b|\(\s*process\s*,|addSignalListener/;
/** A listener on something that only turns out to be the process, such as an injected copy of it. */
const NAMES_SIGNAL = /\.(on|once)\(\s*['"`]SIG(TERM|INT)/;

const LIBRARY_WORDS = CATALOGUE.flatMap(({ registrars = [] }) => registrars);
/** Most words share a stem, and a search for a few plain strings is far quicker than one for many alternatives. */
const STEMS = [...new Set(LIBRARY_WORDS.map((word) => /hutdown|exit|raceful|death/.exec(word)?.[0] ?? word))];

/** A text test that every file with a handler passes and few others do. It needs no parser. */
export function mayHoldHandler(text: string, settings: Settings): boolean {
  if (text.includes('SIG') ? LISTENS.test(text) || NAMES_SIGNAL.test(text) : LISTENS.test(text) && /signal/i.test(text))
    return true;
  return (
    (STEMS.some((stem) => text.includes(stem)) && LIBRARY_WORDS.some((word) => text.includes(word))) ||
    settings.registrars.some((name) => text.includes(name.slice(name.lastIndexOf('.') + 1)))
  );
}
