import drain from '../../dist/plugin.js';

/** Hands every text on unread, so that what is tested is the plugin and not the limits of ESLint's own parser. */
const parser = {
  parse(text) {
    const start = { line: 1, column: 0 };
    const loc = { start, end: start };
    return { type: 'Program', sourceType: 'module', body: [], tokens: [], comments: [], range: [0, text.length], loc };
  },
};

export default [drain.configs.recommended, { files: ['**/*.{js,ts}'], languageOptions: { parser } }];
