import { commandOf, listedVariables, readGrace } from '../fields.js';
import { seconds } from '../formats/durations.js';
import type { Reader } from '../workload.js';

/** A task definition may have any name. Translations are left out because there can be thousands. */
const MAY_DEFINE_TASK = /^(?!.*\/(?:locales?|i18n|l10n|lang(?:uage)?s?|translations?)\/).*\.(?:json|ya?ml)$/i;

export const readEcs: Reader = (survey) =>
  survey.find(MAY_DEFINE_TASK, /\bcontainerDefinitions["']?\s*:/).flatMap((file) => {
    const document = survey.document(file);
    return document
      .get('taskDefinition')
      .or(document)
      .get('containerDefinitions')
      .items.map((container) => {
        const { at } = container;
        return {
          platform: 'ECS',
          name: container.get('name').text ?? 'container',
          at,
          grace: readGrace(survey, {
            platform: 'ECS',
            field: container.get('stopTimeout'),
            parse: seconds,
            fallback: { ms: 30_000, at },
          }),
          signal: 'image',
          env: new Map(listedVariables(container.get('environment'))),
          runs: {
            kind: 'container',
            image: container.get('image').text,
            entrypoint: commandOf(container.get('entryPoint')),
            args: commandOf(container.get('command')),
            workdir: container.get('workingDirectory').text,
            init: container.get('linuxParameters', 'initProcessEnabled').text === 'true',
          },
        };
      });
  });
