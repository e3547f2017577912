import type { ESLint, Linter, Rule as ESLintRule } from 'eslint';
import manifest from '../../package.json' with { type: 'json' };
import { RULES } from '../../rules/index.js';
import { severityIn } from '../../rules/rule.js';
import type { Preset } from '../settings/settings.js';
import { keyCacheBySettings, keyCacheByVersion } from './cache-key.js';
import { toESLintRule } from './rule.js';

export interface DrainPlugin extends ESLint.Plugin {
  meta: { name: string; version: string; namespace: string };
  rules: Record<string, ESLintRule.RuleModule>;
  configs: Record<Preset, Linter.Config>;
}

const NAMESPACE = 'drain';
const codeRules = RULES.filter((rule) => !rule.auditOnly);

function presetConfig(preset: Preset): Linter.Config {
  const included = codeRules.filter((rule) => severityIn(preset, rule) !== 'off');
  return {
    name: `${NAMESPACE}/${preset}`,
    rules: Object.fromEntries(included.map((rule) => [`${NAMESPACE}/${rule.name}`, severityIn(preset, rule)])),
  };
}

const plugin: DrainPlugin = {
  meta: { name: manifest.name, version: manifest.version, namespace: NAMESPACE },
  // Users get ESLint's own types, which `defineConfig` demands and which cost them no further package.
  rules: Object.fromEntries(
    codeRules.map((rule) => [rule.name, toESLintRule(rule) as unknown as ESLintRule.RuleModule]),
  ),
  configs: { recommended: presetConfig('recommended'), strict: presetConfig('strict') },
};

keyCacheByVersion(plugin, manifest.version);
for (const config of Object.values(plugin.configs)) {
  // A preset must hold this very object: ESLint takes a copy for a second plugin of the same name.
  config.plugins = { [NAMESPACE]: plugin };
  keyCacheBySettings(config);
}

export default plugin;
export { plugin as 'module.exports' };
