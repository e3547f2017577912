import drain from '../../../dist/plugin.js';

export default [drain.configs.strict, { settings: { drain: { grace: '4s' } } }];
