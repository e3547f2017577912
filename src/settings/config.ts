// Lays the sources of settings over each other: each `package.json` from the root down, then the flags or ESLint's.
import { existsSync } from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isInside, normalise } from '../source/paths.js';
import { SettingsError, type AllKeys, type RuleSetting } from './schema.js';
import { DEFAULT_SETTINGS, type Preset, type Settings } from './settings.js';

/** One source of settings, with the folder that its paths are relative to. */
export interface Layer {
  readonly folder: string;
  readonly keys: AllKeys;
}

/** All that is set for one folder. */
export interface Config {
  /** Equal settings are one object, so that the engine can key its caches on them. */
  readonly settings: Settings;
  readonly preset: Preset;
  readonly rules: Readonly<Record<string, RuleSetting>>;
  readonly ignores: readonly { readonly folder: string; readonly patterns: Ignore }[];
}

export const DEFAULT_CONFIG: Config = { settings: DEFAULT_SETTINGS, preset: 'recommended', rules: {}, ignores: [] };

const knownSettings = new Map([[JSON.stringify(DEFAULT_SETTINGS), DEFAULT_SETTINGS]]);

function intern(settings: Settings): Settings {
  const key = JSON.stringify(settings);
  if (!knownSettings.has(key)) knownSettings.set(key, settings);
  return knownSettings.get(key) ?? settings;
}

/** A layer's keys replace those below it, but `rules` merges by rule, and `ignore`, `services` and `deployments` add up. */
export function withLayer(base: Config, { folder, keys }: Layer): Config {
  const { grace, budget, slack, preset = base.preset, rules, ignore: patterns, ...others } = keys;
  const { services = [], deployments = [], ...lists } = others;
  const resolve = (file: string): string => normalise(path.resolve(folder, file));
  const missing = services.map(resolve).find((file) => !existsSync(file));
  if (missing) throw new SettingsError(`the "services" setting names ${missing}, which does not exist`);
  const settings: Settings = {
    ...base.settings,
    ...lists,
    graceMs: grace ?? base.settings.graceMs,
    budgetMs: budget ?? base.settings.budgetMs,
    slackMs: slack ?? base.settings.slackMs,
    services: [...base.settings.services, ...services.map(resolve)],
    deployments: [
      ...base.settings.deployments,
      ...deployments.map(({ file, entry }) => ({ file: resolve(file), entry: resolve(entry) })),
    ],
  };
  const merged = { ...base.rules };
  for (const [name, { severity, options }] of Object.entries(rules ?? {})) {
    merged[name] = { severity, options: { ...merged[name]?.options, ...options } };
  }
  // People write "./legacy" for what .gitignore spells "/legacy".
  const anchored = patterns?.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/'));
  const ignores = anchored ? [...base.ignores, { folder, patterns: ignore().add(anchored) }] : base.ignores;
  return { settings: intern(settings), preset, rules: merged, ignores };
}

export function isIgnored(config: Config, file: string): boolean {
  return config.ignores.some(
    ({ folder, patterns }) => isInside(folder, file) && patterns.ignores(path.posix.relative(folder, file)),
  );
}
