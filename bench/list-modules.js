// Prints the CommonJS modules that a process has loaded, as it ends.
import { createRequire } from 'node:module';

process.on('exit', () => console.log(Object.keys(createRequire(import.meta.url).cache).join('\n')));
