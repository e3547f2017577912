const SOURCE = /\.[cm]?[jt]sx?$|(^|\/)bin\/[^./]+$/;
const DECLARATION = /\.d\.[cm]?ts$/;
const GENERATED = /(^|\/)(dist|build|out|coverage|vendor|vendored|third[-_]party)\/|[.-](min|bundle)\.[cm]?js$/;
const TEST =
  /(^|\/)(tests?|__tests__|__mocks__|__fixtures__|spec|e2e|cypress)\/|[.-](test|spec|e2e|e2e-spec|stories)\.[cm]?[jt]sx?$/;

const ONE_OFF =
  /(^|\/)(scripts?|seeds?|seeders?|migrations?|examples?|tools?|benchmarks?|demos?|cli)(\/|\.)|(seed|migrat)\w*\.\w+$/;
const SUPPORT =
  /(^|[/._-])(tests?|testing|mocks?|fixtures?|storybook|seeds?|evals?)[/._-]|(^|\/)(jest|vitest)[.-]|^[^/]+\.config\.\w+$/;

/** Folders that are never entered, whatever the ignore files say. */
export const NEVER_LISTED: ReadonlySet<string> = new Set([
  'node_modules',
  'bower_components',
  '.git',
  '.yarn',
  '.next',
  '.nuxt',
  '.output',
  '.svelte-kit',
  '.turbo',
  '.cache',
]);

/** Whether the name is that of a script: by its extension, or by sitting in `bin/` with none. */
export function isSource(file: string): boolean {
  return SOURCE.test(file) && !DECLARATION.test(file);
}

/** Whether a path, relative to the folder being checked, is a project's own code: not built, vendored or a test. */
export function isOwnCode(relative: string): boolean {
  // A folder below `src` is source whatever its name: `src/build/` is a feature, not output.
  const outsideSrc = relative.replace(/(^|\/)src\/.*\//, '$1src/');
  return !GENERATED.test(outsideSrc) && !TEST.test(relative);
}

/** Whether a path, relative to its package, is that of a program that is run by hand. */
export function isOneOff(relative: string): boolean {
  return ONE_OFF.test(relative);
}

/** Whether a path, relative to its package, is that of code that serves development, the build or the tests. */
export function isTooling(relative: string): boolean {
  return isOneOff(relative) || SUPPORT.test(relative);
}

/** Minifiers leave lines that no person writes, and they are full of functions, as a long string or table is not. */
export function looksMinified(text: string): boolean {
  const lines = text.split('\n').length;
  return text.length / lines > 300 && text.split(/\bfunction\b|=>/).length > Math.max(50, lines);
}
