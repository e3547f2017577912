import { CATALOGUE } from '../models/libraries/catalogue.js';
import type { Settings } from '../settings/settings.js';

const LISTENS =
  /process(\s+as\s[^()\n]{1,80})?[\s)!]*\??\.\s*(on|once|addListener|prepend(Once)?Listener)\b|\(\s*process\s*,|addSignalListener/;
/** A listener on something that only turns out to be the process, such as an injected copy of it. */
const NAMES_SIGNAL = /\b(on|once)(['"]\])?\(\s*['"`]SIG(TERM|INT)/;
/** The same, for each signal of a list. */
const LISTS_SIGNAL = /\[[^\]]{0,60}['"`]SIG(TERM|INT)/;
/** The process under a name of the file's own. */
const RENAMES_PROCESS = /['"](node:)?process['"]|=\s*process\s*(;|$)/m;

/** A listener for an event that is not written out, such as one from a list in another file. */
const LISTENS_BY_VARIABLE = /process\.(?:on|once|addListener|prepend(?:Once)?Listener)\(\s*[\w$]/;

const LIBRARY_WORDS = CATALOGUE.flatMap(({ registrars = [] }) => registrars);
const PACKAGES = new Set(CATALOGUE.flatMap(({ packages }) => packages));
/** A package's name counts only in quotes: `death` is also a word. */
const LIBRARY_WORD = new RegExp(
  LIBRARY_WORDS.map((word) => (PACKAGES.has(word) ? `['"\`]${word}['"\`]` : word)).join('|'),
);
const STEMS = new Set(LIBRARY_WORDS.map((word) => /hutdown|raceful/.exec(word)?.[0] ?? word));
/** One pass over the text rules out most files. */
const ANY_STEM = new RegExp(['SIG', 'ignal', LISTENS_BY_VARIABLE.source, ...STEMS].join('|'));

/** A text test that every file with a handler passes and few others do. It needs no parser. */
export function mayHoldHandler(text: string, settings: Pick<Settings, 'registrars'>): boolean {
  if (settings.registrars.some((name) => text.includes(name.slice(name.lastIndexOf('.') + 1)))) return true;
  if (!ANY_STEM.test(text)) return false;
  const listens =
    ((LISTENS.test(text) || (RENAMES_PROCESS.test(text) && /\.(on|once)\(/.test(text))) &&
      /SIG|[sS]ignal/.test(text)) ||
    NAMES_SIGNAL.test(text) ||
    (LISTS_SIGNAL.test(text) && /\.(on|once)\(\s*sig\w*\s*,/i.test(text));
  return listens || LISTENS_BY_VARIABLE.test(text) || LIBRARY_WORD.test(text);
}

export function namesStop(text: string): boolean {
  return /SIGTERM|process\.\w+\(\s*\w*[sS]ig/.test(text) || LIBRARY_WORD.test(text);
}
