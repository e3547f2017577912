/** What a file imports, found by text so that nothing has to be parsed. */
const SPECIFIER = /\b(?:from|import|require)\s*(?:\(\s*)?['"`]([^'"`\n]{1,300})['"`]/g;

export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1] as string);
}

/** A match keeps the whole text that it was cut from alive; joined into one string, the matches let it go. */
export function specifierLinesOf(text: string): string {
  return specifiersIn(text).join('\n');
}

/** The last part of a path or specifier, which is all that the two are sure to share. */
export function tailOf(name: string): string {
  const end = name.endsWith('/') ? name.length - 1 : name.length;
  const tail = name.slice(name.lastIndexOf('/', end - 1) + 1, end).replace(/\.[cm]?[jt]sx?$/, '');
  return tail === '.' || tail === '..' ? 'index' : tail.replace(/^[#@~$]/, '');
}
