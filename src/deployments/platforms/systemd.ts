import path from 'node:path';
import { readGrace, signalNamed } from '../fields.js';
import { timeSpan } from '../formats/durations.js';
import { Tree } from '../formats/tree.js';
import { parseUnitFile, type Directive } from '../formats/unit-file.js';
import { assignments, expand, splitWords } from '../formats/words.js';
import type { Survey } from '../survey.js';
import type { Reader } from '../workload.js';

/** The `[Service]` directives of a unit and then of its drop-ins. */
function directivesOf(survey: Survey, unit: string): Directive[] {
  const dropIns = survey.named(/\.service\.d\/[^/]+\.conf$/).filter((file) => path.dirname(file) === `${unit}.d`);
  return [unit, ...dropIns]
    .flatMap((file) => survey.parse(file, (text) => parseUnitFile(text, file, 'systemd')) ?? [])
    .filter(({ section }) => section === 'Service');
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
    const env = new Map(
      directives.filter(({ key }) => key === 'Environment').flatMap(({ value }) => assignments(splitWords(value))),
    );
    const timeout = field('TimeoutStopSec', 'TimeoutSec');
    const isUnlimited = timeout.text === 'infinity' || timeout.text === '0';
    return {
      platform: 'systemd',
      name: path.basename(file),
      at,
      grace: isUnlimited
        ? undefined
        : readGrace(survey, { platform: 'systemd', field: timeout, parse: timeSpan, fallback: { ms: 90_000, at } }),
      // A stop command may send any signal before systemd sends its own.
      signal: field('ExecStop').exists ? undefined : signalNamed(field('KillSignal').text, 'SIGTERM'),
      env,
      runs: {
        kind: 'process',
        command: { words: splitWords(expand(start.text.replace(/^[-+!:]+/, ''), env)), at: start.at },
        workdir: path.posix.join('/', field('WorkingDirectory').text ?? ''),
        signalsAll: !/^(mixed|process)$/.test(field('KillMode').text ?? '') || field('ExecStop').exists,
      },
    };
  });
