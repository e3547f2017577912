// Lints the working directory with the usual recommended rules, and with ours too if given "drain".
// It prints the time spent loading and running ours, which is steadier than the difference between two runs.
import js from '@eslint/js';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';

const overrideConfig = [js.configs.recommended, ...tseslint.configs.recommended];
let ownMs = 0;

function timed(work) {
  return (...args) => {
    const start = performance.now();
    const result = work(...args);
    ownMs += performance.now() - start;
    return result;
  };
}

if (process.argv[2] === 'drain') {
  const start = performance.now();
  const { default: drain } = await import('../dist/plugin.js');
  ownMs += performance.now() - start;
  for (const rule of Object.values(drain.rules)) {
    const { create } = rule;
    rule.create = timed((context) => {
      const listeners = create(context);
      for (const name in listeners) listeners[name] = timed(listeners[name]);
      return listeners;
    });
  }
  overrideConfig.push(drain.configs.strict);
}

const results = await new ESLint({ overrideConfigFile: true, overrideConfig, allowInlineConfig: false }).lintFiles('.');
console.log(JSON.stringify({ files: results.length, ownMs, totalMs: performance.now() }));
