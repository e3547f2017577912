import { commandOf, readGrace, signalNamed } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { Tree, UNKNOWN } from '../formats/tree.js';
import { parseUnitFile } from '../formats/unit-file.js';
import { assignments, splitWords } from '../formats/words.js';
import type { Survey } from '../survey.js';
import type { Reader, Workload } from '../workload.js';

export function supervisordPrograms(survey: Survey, file: string): Workload[] {
  const directives = survey.parse(file, (text) => parseUnitFile(text, file, 'supervisord')) ?? [];
  return directives
    .filter(({ section, key }) => section.startsWith('program:') && key === 'command')
    .map(({ section, sectionAt: at }) => {
      const field = (name: string): Tree => {
        const found = directives.findLast((each) => each.section === section && each.key === name);
        return new Tree(found?.at ?? at, found?.value.replace(/%\(\w+\)\d*[sd]/g, UNKNOWN));
      };
      const pairs = splitWords((field('environment').text ?? '').replace(/,(?=\s*\w+=|\s*$)/g, ' '));
      return {
        platform: 'supervisord',
        name: section.slice('program:'.length),
        at,
        grace: readGrace(survey, {
          platform: 'supervisord',
          field: field('stopwaitsecs'),
          parse: seconds,
          fallback: { ms: 10_000, at },
        }),
        signal: signalNamed(field('stopsignal').text, 'SIGTERM'),
        env: new Map(assignments(pairs)),
        runs: {
          kind: 'process',
          command: commandOf(field('command'))!,
          workdir: field('directory').text ?? '.',
          signalsAll: /^(true|yes|on|1)$/i.test(field('stopasgroup').text ?? ''),
        },
      };
    });
}

export const readSupervisord: Reader = (survey) =>
  survey.find(/\.(conf|ini)$/, /^\s*\[program:/m).flatMap((file) => supervisordPrograms(survey, file));
