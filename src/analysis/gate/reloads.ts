/** The signals besides the first stop signal that a program may be sent. */
import { constants } from 'node:os';
import type { Settings } from '../../settings/settings.js';
import { memoise, remember } from '../../source/memoise.js';
import { parse } from '../../source/parse.js';
import type { Repository } from '../../source/repository.js';

/** The signals that a text names and that a program can listen for. */
export function signalsIn(text: string): string[] {
  const names = text.match(/\bSIG[A-Z0-9]+\b/g) ?? [];
  return names.filter((name) => name in constants.signals && name !== 'SIGKILL' && name !== 'SIGSTOP');
}

/** The settings under which the engine sends just one signal. They are the same object each time, as its caches need. */
export const sendingOnly = memoise((settings: Settings) =>
  remember((signal: string): Settings => ({ ...settings, signals: [signal] })),
);

/** A file's text, with a first listener for `stop` that runs those of `reload`: the two signals, one after the other. */
export function withReloadFirst(repository: Repository, file: string, reload: string, stop: string): string {
  const text = repository.read(file).text ?? '';
  const start = parse(repository, file).source?.statements[0]?.getStart() ?? 0;
  const reloading = `for (const listener of globalThis.process.listeners('${reload}')) listener('${reload}');`;
  return `${text.slice(0, start)}globalThis.process.prependListener('${stop}', () => { ${reloading} });${text.slice(start)}`;
}
