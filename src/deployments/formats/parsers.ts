import { createRequire } from 'node:module';
import type * as DockerfileAst from 'dockerfile-ast';
import type * as Toml from 'smol-toml';
import type * as Unbash from 'unbash';
import type * as Yaml from 'yaml';

function lazily<Module>(name: string): () => Module {
  let loaded: Module | undefined;
  return () => (loaded ??= createRequire(import.meta.url)(name) as Module);
}

// Each parser is loaded by the first file that needs it, so a project without such files pays nothing.
export const dockerfileParser = lazily<typeof DockerfileAst>('dockerfile-ast');
export const shellParser = lazily<typeof Unbash>('unbash');
export const tomlParser = lazily<typeof Toml>('smol-toml');
export const yamlParser = lazily<typeof Yaml>('yaml');
