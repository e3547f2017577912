/** The engine, from its front to the source. Each of these imports only those after it. */
const ENGINE = ['analysis', 'startup', 'scenarios', 'models', 'shutdown', 'interpreter', 'source'];
const SHARED = ['settings', 'timeline', 'guesses'];
const after = (layer) => ENGINE.slice(ENGINE.indexOf(layer) + 1);
const BELOW_DOORS = ['analysis', 'startup', 'rules', 'settings', 'source'];

/** What each folder may import, types included. Data flows one way, from source to report. */
const MAY_IMPORT = {
  eslint: BELOW_DOORS,
  audit: BELOW_DOORS,
  analysis: [...after('analysis'), ...SHARED, 'rules', 'deployments'],
  rules: ['source', ...SHARED, 'deployments'],
  startup: [...after('startup'), ...SHARED],
  scenarios: [...after('models'), ...SHARED],
  models: [...after('models'), ...SHARED],
  'models/builtins': [...after('models'), ...SHARED],
  'models/libraries': [],
  shutdown: [...after('shutdown'), ...SHARED],
  interpreter: ['source'],
  timeline: ['source', 'settings', 'guesses'],
  deployments: ['source', 'settings', 'guesses'],
  guesses: ['source', 'settings'],
  settings: ['source'],
  source: [],
};

const pathOf = (folder) => (folder === 'rules' ? '^rules/' : `^src/${folder}/`);

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  name: `${folder}-imports`,
  severity: 'error',
  from: { path: pathOf(folder) },
  to: { path: '^(src|rules)/', pathNot: [folder, ...allowed].map(pathOf) },
}));

const noCycles = {
  name: 'no-cycles',
  severity: 'error',
  // The evaluator and the runner of library steps are recursive by nature. The layers keep their cycles inside them.
  from: { pathNot: '^src/(interpreter/evaluate|models/steps)/' },
  to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
};

export default {
  forbidden: [...layers, noCycles],
  options: { includeOnly: '^(src|rules)/', tsPreCompilationDeps: true, tsConfig: { fileName: 'tsconfig.json' } },
};
