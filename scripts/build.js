// Bundles the two front doors: Node takes longer to link a few hundred small modules than a small audit takes to run.
// So the small libraries, which are the devDependencies that the source imports, go into the bundle too.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const { dependencies, peerDependencies } = readJson('package.json');

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (/\.c?js$/.test(name)) rmSync(`dist/${name}`);

const shared = {
  outdir: 'dist',
  bundle: true,
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  mainFields: ['module', 'main'],
  // The same parser as ES modules, of which the bundler can leave out what is not used.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  platform: 'node',
  target: 'node20.19',
  // Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
};

const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: { plugin: 'src/eslint/plugin.ts', worker: 'src/eslint/worker.ts' },
    format: 'esm',
    splitting: true,
  }),
  build({ ...shared, entryPoints: { cli: 'src/audit/cli.ts' }, format: 'esm' }),
  // Node starts one CommonJS file sooner than the same code as ES modules.
  build({
    ...shared,
    entryPoints: {
      main: 'src/audit/main.ts',
      helper: 'src/eslint/helper.ts',
      'scan-thread': 'src/startup/scan-thread.ts',
    },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
  }),
]);

const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = readJson(`${folder}/package.json`);
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8').trim()}\n`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
