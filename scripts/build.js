// Bundles our own code: Node takes longer to link a few hundred small modules than a small audit takes to run.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name !== 'types') rmSync(`dist/${name}`);

const shared = {
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20.19',
  // Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
};

await Promise.all([
  build({ ...shared, entryPoints: { plugin: 'src/eslint/plugin.ts', cli: 'src/audit/cli.ts' }, format: 'esm' }),
  // Node starts one CommonJS file sooner than the same code as ES modules. It also requires libraries that are ES modules,
  // which every Node in `engines` can do.
  build({
    ...shared,
    entryPoints: {
      main: 'src/audit/main.ts',
      'scan-thread': 'src/startup/scan-thread.ts',
    },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
  }),
]);
