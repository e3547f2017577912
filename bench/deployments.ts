// Prints how long the deployment readers take on the working directory, loading their parsers included.
import { readDeployments } from '../src/deployments/index.js';
import { DEFAULT_SETTINGS } from '../src/settings/settings.js';
import { normalise } from '../src/source/paths.js';
import { Repository } from '../src/source/repository.js';

const repository = new Repository(normalise('.'));
const { length: files } = repository.files;
const start = performance.now();
const { all } = readDeployments(repository, DEFAULT_SETTINGS);
console.log(JSON.stringify({ files, deployments: all.length, ms: performance.now() - start }));
