import drain from '../../../dist/plugin.js';

// The wide slack keeps a suggested budget well inside the grace period on a loaded machine.
export default [drain.configs.strict, { settings: { drain: { grace: '4s', slack: '2s' } } }];
