import path from 'node:path';
import picomatch from 'picomatch';
import { commandOf, readGrace, signalNamed } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { Tree, UNKNOWN } from '../formats/tree.js';
import { parseUnitFile, type Directive } from '../formats/unit-file.js';
import { assignments, splitWords } from '../formats/words.js';
import { beside } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Reader, Workload } from '../workload.js';

const FILE = /\.(conf|ini)$/;
const DEFAULT_PRIORITY = 999;

/** Finds the repository's copy of a file that the configuration names, where it is not beside it. */
type Locator = (file: string) => string | undefined;

function directivesOf(survey: Survey, file: string): Directive[] {
  return survey.parse(file, (text) => parseUnitFile(text, file, 'supervisord')) ?? [];
}

function programFiles(survey: Survey): string[] {
  return survey.find(FILE, /^\s*\[(program|group):/m);
}

/** The files of programs that a pattern of `[include]` loads. */
export function filesMatching(survey: Survey, pattern: string, locate: Locator): string[] {
  const [folder, wanted] = [path.posix.dirname(pattern), path.posix.basename(pattern)];
  const names = new Set([wanted, 'supervisord.conf', ...survey.once(programFiles).map((file) => path.basename(file))]);
  const found = [...names].flatMap(
    (name) => (picomatch.isMatch(name, wanted || '*') && locate(`${folder}/${name}`)) || [],
  );
  return [...new Set(found)];
}

function includedBy(survey: Survey, file: string, locate?: Locator): string[] {
  const near: Locator = (named) => [beside(file, named)].find((each) => survey.repository.has(each)) ?? locate?.(named);
  return survey
    .once(directivesOf, file)
    .filter(({ section, key }) => section === 'include' && key === 'files')
    .flatMap(({ value }) => splitWords(value.replaceAll('%(here)s', '.')))
    .flatMap((pattern) => filesMatching(survey, pattern, near))
    .filter((each) => each !== file);
}

/** The programs of a configuration that may be spread over several files. */
export function supervisordPrograms(survey: Survey, files: readonly string[], locate?: Locator): Workload[] {
  const all = new Set(files.flatMap((file) => [file, ...includedBy(survey, file, locate)]));
  const directives = [...all].flatMap((file) => survey.once(directivesOf, file));
  const settings = new Map(directives.map((each) => [`${each.section} ${each.key}`, each]));
  const textOf = (section: string, key: string): string | undefined =>
    settings
      .get(`${section} ${key}`)
      ?.value.replaceAll('%(here)s', '.')
      .replace(/%\(\w+\)\d*[sd]/g, UNKNOWN);
  const variablesIn = (section: string): [string, string][] =>
    assignments(splitWords((textOf(section, 'environment') ?? '').replace(/,(?=\s*\w+=|\s*$)/g, ' ')));
  const groups = new Map<string, string>(
    directives
      .filter(({ section, key }) => section.startsWith('group:') && key === 'programs')
      .flatMap(({ section, value }) => value.split(',').map((name) => [`program:${name.trim()}`, section] as const)),
  );
  const programs = directives.filter(({ section, key }) => section.startsWith('program:') && key === 'command');
  const groupOf = (section: string): string => groups.get(section) ?? section;
  const priorityOf = (group: string): number => Number(textOf(group, 'priority') ?? DEFAULT_PRIORITY);
  const nameOf = (section: string): string => section.slice(section.indexOf(':') + 1);
  // Groups start by priority and then by name, and stop one after another in the reverse order.
  const stopOrder = [...new Set(programs.map(({ section }) => groupOf(section)))].sort(
    (a, b) => priorityOf(b) - priorityOf(a) || (nameOf(a) < nameOf(b) ? 1 : -1),
  );
  return programs.map(({ section, sectionAt: at }) => {
    const field = (key: string): Tree => new Tree(settings.get(`${section} ${key}`)?.at ?? at, textOf(section, key));
    return {
      platform: 'supervisord',
      name: nameOf(section),
      at,
      grace: readGrace({
        platform: 'supervisord',
        field: field('stopwaitsecs'),
        parse: seconds,
        fallback: { ms: 10_000, at },
      }),
      signal: signalNamed(field('stopsignal').text, 'SIGTERM'),
      env: new Map([...variablesIn('supervisord'), ...variablesIn(section)]),
      runs: {
        kind: 'process',
        command: commandOf(field('command'))!,
        workdir: field('directory').text ?? '.',
        reach: /^(true|yes|on|1)$/i.test(field('stopasgroup').text ?? '') ? 'group' : 'first',
        turn: stopOrder.indexOf(groupOf(section)),
      },
    };
  });
}

export const readSupervisord: Reader = (survey) => {
  const files = survey.find(FILE, /^\s*\[(program:|supervisord\])/m);
  const included = new Set(files.flatMap((file) => includedBy(survey, file)));
  return files.filter((file) => !included.has(file)).flatMap((file) => supervisordPrograms(survey, [file]));
};
