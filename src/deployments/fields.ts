// Reads the fields that every platform has in some form: a grace period, a signal, a command, variables.
import { constants } from 'node:os';
import type { Gap, Line } from '../source/place.js';
import type { DurationParser } from './formats/durations.js';
import { isKnown, shown, UNKNOWN, type Tree } from './formats/tree.js';
import { splitWords } from './formats/words.js';
import type { Command, GraceReading } from './workload.js';

interface GraceField {
  readonly platform: string;
  readonly field: Tree;
  readonly parse: DurationParser;
  /** The default or, where silence in the repository proves nothing, the name of the field to write. */
  readonly fallback: { readonly at: Line } & ({ readonly ms: number } | { readonly field: string });
}

export function unknownGrace({ file, line }: Line, problem: string): Gap {
  const reason = `The grace period is unknown, so whether the shutdown fits into it is too: ${shown(problem)}.`;
  return { file, line, reason, setting: 'grace' };
}

export function readGrace({ platform, field, parse, fallback }: GraceField): GraceReading {
  if (!field.exists)
    return 'ms' in fallback
      ? { ...fallback, platform, isDefault: true }
      : unknownGrace(fallback.at, `${platform}'s dashboard can set it, unless \`${fallback.field}\` is written here`);
  const ms = parse(field.text ?? '');
  if (ms !== undefined) return { ms, platform, at: field.at, isDefault: false };
  const problem = isKnown(field.text)
    ? `"${field.text}" is not a duration that ${platform} accepts`
    : 'its value is set elsewhere';
  return unknownGrace(field.at, problem);
}

/** `TERM`, `sigterm` and `15` all mean SIGTERM. */
export function signalNamed(text: string | undefined, fallback?: string): string | undefined {
  if (text === undefined) return fallback;
  const name = `SIG${text.trim().toUpperCase().replace(/^SIG/, '')}`;
  return Object.entries(constants.signals).find(([known, number]) => known === name || `SIG${number}` === name)?.[0];
}

/** A command given as a list of words, or as a string that no shell reads. */
export function commandOf(field: Tree): Command | undefined {
  if (!field.exists) return undefined;
  return { words: field.text === undefined ? field.texts : splitWords(field.text), at: field.at };
}

/** A command that the platform gives to a shell. */
export function shellCommand(script: string, at: Line, shell: 'sh' | 'bash' = 'sh'): Command {
  return { words: [`/bin/${shell}`, '-c', script], at };
}

/** Variables given as a map. */
export function variablesOf(map: Tree): [string, string][] {
  return map.entries.map(([name, value]) => [name, value.text ?? UNKNOWN]);
}

/** Variables given as a list of names and values. */
export function listedVariables(list: Tree, nameKey = 'name'): [string, string][] {
  return list.items.map((item) => [item.get(nameKey).text ?? UNKNOWN, item.get('value').text ?? UNKNOWN]);
}
