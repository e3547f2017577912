// Lints a handler's file again and again in one process, as an editor does. Needs --expose-gc.
// Given a file, it only edits that file's text, in memory. Otherwise it runs in a generated monorepo, and writes to it.
import { readFileSync, writeFileSync } from 'node:fs';
import { getHeapSpaceStatistics } from 'node:v8';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import drain from '../dist/plugin.js';

const given = process.argv[2];
const [WARM_UP, EDITS] = given ? [2, 60] : [200, 1000];
const SERVICE = 'services/service-0';
const filePath = given ?? `${SERVICE}/src/main.ts`;
const text = readFileSync(filePath, 'utf8');
const typescript = { files: ['**/*.{ts,tsx,mts,cts}'], languageOptions: { parser: tseslint.parser } };
const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: [typescript, drain.configs.strict] });

let edits = 0;
async function lint() {
  const [{ messages }] = await eslint.lintText(`${'\n'.repeat(++edits % 50)}${text}// ${edits}\n`, { filePath });
  return messages.map(({ message, fix }) => `${message} ${fix?.text.match(/\d[\d_]*/g)}`).join('\n');
}

async function timeEdits(count) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    await lint();
    times.push(performance.now() - start);
  }
  globalThis.gc();
  // Machine code is left out: it grows as V8 optimises, and then stops.
  const spaces = getHeapSpaceStatistics().filter((space) => !space.space_name.startsWith('code'));
  return { times, heapMegabytes: spaces.reduce((sum, space) => sum + space.space_used_size, 0) / 2 ** 20 };
}

/** Whether the very next lint sees a change to another file, and the one after sees it undone. */
async function notices(file, from, to) {
  const [before, original] = [await lint(), readFileSync(file, 'utf8')];
  writeFileSync(file, original.replace(from, to));
  const changed = await lint();
  writeFileSync(file, original);
  return changed !== before && (await lint()) === before;
}

const warm = await timeEdits(WARM_UP);
const { times, heapMegabytes } = await timeEdits(EDITS);
const isFresh =
  !given &&
  (await notices(`${SERVICE}/src/drain.ts`, 'server.close(resolve)', 'resolve(server.close())')) &&
  (await notices(`${SERVICE}/k8s/deployment.yaml`, '30', '90'));
console.log(JSON.stringify({ times, isFresh, heap: [warm.heapMegabytes, heapMegabytes] }));
