import { commandOf, listedVariables, readGrace } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { DATA_FILE } from '../survey.js';
import type { Reader } from '../workload.js';

export const readEcs: Reader = (survey) =>
  survey.find(DATA_FILE, /\bcontainerDefinitions["']?\s*:/).flatMap((file) => {
    const document = survey.document(file);
    const task = document.get('taskDefinition').or(document);
    return task.get('containerDefinitions').items.map((container) => {
      const { at } = container;
      return {
        platform: 'ECS',
        name: container.get('name').text ?? 'container',
        at,
        grace: readGrace({
          platform: 'ECS',
          field: container.get('stopTimeout'),
          parse: seconds,
          fallback: { ms: 30_000, at },
        }),
        signal: 'image',
        env: new Map(['environment', 'secrets'].flatMap((key) => listedVariables(container.get(key)))),
        runs: {
          kind: 'container',
          image: container.get('image').text,
          entrypoint: commandOf(container.get('entryPoint')),
          args: commandOf(container.get('command')),
          workdir: container.get('workingDirectory').text,
          init: container.get('linuxParameters', 'initProcessEnabled').text === 'true',
          sharesProcesses: task.get('pidMode').exists,
        },
      };
    });
  });
