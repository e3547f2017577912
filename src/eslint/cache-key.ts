/**
 * `eslint --cache` keeps a file's result until that file or its config changes, but a finding also depends on other files.
 * So the config, when ESLint turns it into JSON for its hash, comes to hold a digest of the findings. Only then is it made.
 */
import { randomUUID } from 'node:crypto';
import { digestOf, isInProject } from './digest.js';

/** By the settings as JSON. It is set only while ESLint hashes, which it does for each distinct config in one go. */
let digests: Map<string, string> | undefined;
let isPresetUsed = false;
const workingDirectories = new Set<string>();

/** A caller of ESLint's API may give it a working directory of its own, which only a rule is told. */
export function noteWorkingDirectory(cwd: string): void {
  workingDirectories.add(cwd);
}

function digestEverywhere(written: object): string {
  // Such a caller may be anywhere. With no telling what it lints, no earlier result can be trusted.
  if (!isInProject(process.cwd())) return randomUUID();
  const cwds = new Set([process.cwd(), ...workingDirectories]);
  return [...cwds].map((cwd) => digestOf({ cwd, written }, !isPresetUsed)).join('.');
}

function digestFor(written: object): string {
  if (!digests) {
    digests = new Map();
    setImmediate(() => (digests = undefined)).unref();
  }
  const key = JSON.stringify(written);
  if (!digests.has(key)) digests.set(key, digestEverywhere(written));
  return digests.get(key) as string;
}

/** ESLint reads a plugin's `version`, ahead of `meta.version`, for nothing but that JSON. This needs no preset. */
export function keyCacheByVersion(plugin: object, version: string): void {
  Object.defineProperty(plugin, 'version', { get: () => `${version}+${digestFor({})}` });
}

/** The value of `settings.drain`, without what a preset adds to it. */
export function writtenIn(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('toJSON' in value)) return value;
  const { toJSON: _, ...written } = value;
  return written;
}

/** ESLint merges the user's `settings.drain` into this, which is the only way to learn them before a file is linted. */
const PRESET_SETTINGS = {
  drain: {
    toJSON(): object {
      const written = writtenIn(this) as object;
      // Other plugins turn the settings into JSON too, and must not pay for a digest.
      return digests && Object.keys(written).length > 0 ? { ...written, digest: digestFor(written) } : written;
    },
  },
};

export function keyCacheBySettings(preset: object): void {
  Object.defineProperty(preset, 'settings', {
    enumerable: true,
    configurable: true,
    get() {
      isPresetUsed = true;
      return PRESET_SETTINGS;
    },
    set(value: unknown) {
      Object.defineProperty(preset, 'settings', { value, writable: true });
    },
  });
}
