/** Tells from a file's text whether it may give a name its value in a way that a rehearsal could miss. */

const TOUCHES_GLOBALS = /\b(globalThis|global|window)\s*(\.|[,)]|as\b)|\bdeclare\b|\/\*\s*globals?\b/;
const SETS_ANY_GLOBAL = /\b(globalThis|global)\s*\[|\bassign\(\s*(globalThis|global)\b/;

/** Packages that supply names which no file declares. */
export const GLOBAL_SUPPLIERS: readonly string[] = ['nuxt', 'nitro', 'nitropack', 'sails', 'unplugin-auto-import'];

function patternOf(name: string): string {
  return `${name.replaceAll('$', '\\$')}(?![\\w$])`;
}

export function setsGlobal(text: string, name: string): boolean {
  if (!/global|declare|window/.test(text)) return false;
  return SETS_ANY_GLOBAL.test(text) || (TOUCHES_GLOBALS.test(text) && new RegExp(`\\b${patternOf(name)}`).test(text));
}

export function setsProperty(text: string, name: string): boolean {
  const key = patternOf(name);
  return (
    text.includes(name) &&
    new RegExp(`\\.${key}\\s*(\\?\\?|\\|\\|)?=(?!=)|['"]${key}['"]\\s*(\\]\\s*=|,\\s*\\{)`).test(text)
  );
}

/** Code that adds members under names that it does not spell out. */
const MIXES_IN =
  /\bObject\.(assign|definePropert|setPrototypeOf)|\]\s*=(?!=)|\bProxy\b|\b(mixin|extend|inherits)\w*\(|^\s*@\w/im;

export function mixesIn(text: string): boolean {
  return MIXES_IN.test(text);
}

/** Whether code asks if a name exists, and so may be ready for it not to. */
export function testsFor(text: string, name: string): boolean {
  return new RegExp(`typeof[ (]+${patternOf(name)}`).test(text);
}
