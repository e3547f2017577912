import path from 'node:path';
import { readGrace, signalNamed } from '../fields.js';
import { timeSpan } from '../formats/durations.js';
import { Tree } from '../formats/tree.js';
import { parseUnitFile, type Directive } from '../formats/unit-file.js';
import { assignments, expand, splitWords, type Variables } from '../formats/words.js';
import { beside } from '../paths.js';
import type { Survey } from '../survey.js';
import { machineSite } from '../ties/site.js';
import type { Reader } from '../workload.js';

/** The `[Service]` directives of a unit and then of its drop-ins. */
function directivesOf(survey: Survey, unit: string): Directive[] {
  const dropIns = survey.named(/\.service\.d\/[^/]+\.conf$/).filter((file) => path.dirname(file) === `${unit}.d`);
  return [unit, ...dropIns]
    .flatMap((file) => survey.parse(file, (text) => parseUnitFile(text, file, 'systemd')) ?? [])
    .filter(({ section }) => section === 'Service');
}

/** The values of a directive that may be repeated. An empty one drops those before it. */
function valuesOf(directives: readonly Directive[], name: string): string[] {
  const values = directives.filter(({ key }) => key === name).map(({ value }) => value);
  return values.slice(values.lastIndexOf('') + 1);
}

/** A file's variables win over `Environment`, whichever comes first. */
function environmentOf(survey: Survey, unit: string, directives: readonly Directive[]): Map<string, string> {
  const site = machineSite(survey, unit);
  const fromFiles = valuesOf(directives, 'EnvironmentFile').flatMap((named) => {
    const places = [...site.origins(named.replace(/^-/, '')), beside(unit, path.posix.basename(named))];
    const file = places.find((each) => each !== unit && survey.repository.has(each));
    return file ? survey.envFile(file) : [];
  });
  const env = new Map([...assignments(valuesOf(directives, 'Environment').flatMap(splitWords)), ...fromFiles]);
  for (const name of valuesOf(directives, 'UnsetEnvironment').flatMap(splitWords)) env.delete(name);
  return env;
}

/** After the prefix `@`, the second word is the name that the program runs under, and no argument. */
function wordsOf(command: string, env: Variables): string[] {
  const [prefixes] = /^[-+!:@]*/.exec(command)!;
  const words = splitWords(expand(command.slice(prefixes.length), env));
  return prefixes.includes('@') ? words.toSpliced(1, 1) : words;
}

export const readSystemd: Reader = (survey) =>
  survey.find(/\.service(\.(in|example|template|sample))?$/, /^\s*\[Service\]/m).flatMap((file) => {
    const directives = directivesOf(survey, file);
    // The last assignment wins, and an empty one restores the default.
    const field = (...keys: string[]): Tree => {
      const found = directives.findLast(({ key }) => keys.includes(key));
      return new Tree(found?.at ?? { file, line: 1 }, found?.value || undefined);
    };
    const start = field('ExecStart');
    if (start.text === undefined) return [];
    const at = directives[0]!.sectionAt;
    const env = environmentOf(survey, file, directives);
    const timeout = field('TimeoutStopSec', 'TimeoutSec');
    const mode = field('KillMode').text ?? 'control-group';
    const neverKills =
      /^(infinity|0)$/.test(timeout.text ?? '') ||
      /^(no|false|off|0)$/i.test(field('SendSIGKILL').text ?? '') ||
      mode === 'none';
    // Whatever a stop command leaves running gets the signal next. A bare `kill` returns at once, and so leaves it all.
    const stop = field('ExecStop');
    const mayDrain = stop.exists && !/^\S*\bp?kill(all)?\s/.test(stop.text!);
    return {
      platform: 'systemd',
      name: path.basename(file),
      at,
      grace: neverKills
        ? undefined
        : readGrace({ platform: 'systemd', field: timeout, parse: timeSpan, fallback: { ms: 90_000, at } }),
      signal: mode === 'none' ? undefined : signalNamed(field('KillSignal').text, 'SIGTERM'),
      env,
      traffic: mayDrain ? { preStop: { at: stop.at, delaysSignal: true, mayDrain } } : {},
      runs: {
        kind: 'process',
        command: { words: wordsOf(start.text, env), at: start.at },
        workdir: path.posix.join('/', field('WorkingDirectory').text?.replace(/^-/, '') ?? ''),
        reach: mode === 'control-group' || mayDrain ? 'all' : 'first',
      },
    };
  });
