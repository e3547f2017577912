// Reads the fields that every platform has in some form: a grace period, a signal, a command, variables.
import { constants } from 'node:os';
import type { Line } from '../source/place.js';
import type { Grace } from './deployment.js';
import type { DurationParser } from './formats/durations.js';
import { isKnown, UNKNOWN, type Tree } from './formats/tree.js';
import { splitWords } from './formats/words.js';
import type { Survey } from './survey.js';
import type { Command } from './workload.js';

interface GraceField {
  readonly platform: string;
  readonly field: Tree;
  readonly parse: DurationParser;
  /** Left out where silence in the repository proves nothing. */
  readonly fallback?: { readonly ms: number; readonly at: Line };
}

export function readGrace(survey: Survey, { platform, field, parse, fallback }: GraceField): Grace | undefined {
  if (!field.exists) return fallback && { ...fallback, platform, isDefault: true };
  const ms = parse(field.text ?? '');
  if (ms !== undefined) return { ms, platform, at: field.at, isDefault: false };
  const problem = isKnown(field.text)
    ? `"${field.text}" is not a duration that ${platform} accepts`
    : 'its value is set elsewhere';
  survey.gap(field.at, `The grace period is unknown: ${problem}.`, 'grace');
  return undefined;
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

/** A command that the platform gives to `/bin/sh`. */
export function shellCommand(script: string, at: Line): Command {
  return { words: ['/bin/sh', '-c', script], at };
}

/** Variables given as a map. */
export function variablesOf(map: Tree): [string, string][] {
  return map.entries.map(([name, value]) => [name, value.text ?? UNKNOWN]);
}

/** Variables given as a list of names and values. */
export function listedVariables(list: Tree, nameKey = 'name'): [string, string][] {
  return list.items.map((item) => [item.get(nameKey).text ?? UNKNOWN, item.get('value').text ?? UNKNOWN]);
}
