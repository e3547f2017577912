// Bundles each front door: Node takes longer to link a few hundred small modules than a small audit takes to run.
import { build } from 'esbuild';

await build({
  entryPoints: { plugin: 'src/eslint/plugin.ts', cli: 'src/audit/cli.ts' },
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  logLevel: 'warning',
});
