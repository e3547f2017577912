// Generates services with several intakes, work that outlives its response, a shared pool and feature switches.
import fc from 'fast-check';
import { SEED } from './shape.js';

interface Part {
  /** Starts the intake, which runs `job`, and gives back `stop` and `drained`. */
  readonly body: string;
  readonly isServer?: boolean;
}

const LISTEN = "server.listen(0, '127.0.0.1', () => console.log('ready ' + server.address().port));";
const CLOSE = 'stop: () => { closed = new Promise((resolve) => server.close(resolve)); }';

const PARTS = {
  server: {
    isServer: true,
    body: `let closed;
      const server = http.createServer((request, response) => job().finally(() => response.end()));
      ${LISTEN}
      return { ${CLOSE}, drained: () => closed };`,
  },
  detached: {
    isServer: true,
    body: `let closed;
      const server = http.createServer((request, response) => { response.end(); void job(); });
      ${LISTEN}
      return { ${CLOSE}, drained: () => closed };`,
  },
  tracked: {
    isServer: true,
    body: `let closed;
      const open = new Set();
      const server = http.createServer((request, response) => {
        response.end();
        const running = job().finally(() => open.delete(running));
        open.add(running);
      });
      ${LISTEN}
      return { ${CLOSE}, drained: () => closed.then(() => Promise.all(open)) };`,
  },
  loop: {
    body: `let isOn = true;
      const running = (async () => { while (isOn) await job(); })();
      return { stop: () => { isOn = false; }, drained: () => running };`,
  },
  launcher: {
    body: `let isOn = true;
      const running = (async () => { while (isOn) { void job(); await sleep(200); } })();
      return { stop: () => { isOn = false; }, drained: () => running };`,
  },
  workers: {
    body: `const controller = new AbortController();
      const workers = Array.from({ length: 2 }, async () => { while (!controller.signal.aborted) await job(); });
      return { stop: () => controller.abort(), drained: () => Promise.allSettled(workers) };`,
  },
  interval: {
    body: `let current;
      const timer = setInterval(() => { current ??= job().finally(() => { current = undefined; }); }, 50);
      return { stop: () => clearInterval(timer), drained: () => current };`,
  },
  counted: {
    body: `let active = 0;
      const timer = setInterval(() => { if (active < 3) { active++; job().finally(() => active--); } }, 50);
      return { stop: () => clearInterval(timer), drained: async () => { while (active > 0) await sleep(20); } };`,
  },
  rescheduled: {
    body: `let timer, current, isOn = true;
      const turn = () => { current = job().then(() => { if (isOn) timer = setTimeout(turn, 50); }); };
      timer = setTimeout(turn, 0);
      return { stop: () => { isOn = false; clearTimeout(timer); }, drained: () => current };`,
  },
} satisfies Record<string, Part>;

type Kind = keyof typeof PARTS;

function partsOf(isServer: boolean) {
  const kinds = Object.keys(PARTS).filter((kind) => 'isServer' in PARTS[kind as Kind] === isServer) as Kind[];
  return fc.record({
    kind: fc.constantFrom(...kinds),
    /** What the shutdown does about it. */
    care: fc.constantFrom(...Array<string>(6).fill('drained'), 'stopped', 'ignored'),
    /** A variable switches it on. */
    isOptional: fc.constantFrom(false, false, true),
  });
}

const services = fc.record({
  servers: fc.array(partsOf(true), { maxLength: 1 }),
  pullers: fc.array(partsOf(false), { minLength: 1, maxLength: 2 }),
  poolCloses: fc.constantFrom('last', 'last', 'last', 'never', 'first'),
  hasWatchdog: fc.constantFrom(true, true, true, true, false),
  exits: fc.constantFrom(true, true, false),
});

type Service = typeof services extends fc.Arbitrary<infer T> ? T : never;

export function sampleServices(quickCount: number): Service[] {
  return fc.sample(services, { seed: SEED, numRuns: Number(process.env.GENERATOR_RUNS ?? quickCount), unbiased: true });
}

const POOL = `export const pool = {
  isClosed: false,
  async send(path) {
    if (this.isClosed) throw new Error('the pool is closed');
    await fetch(process.env.UPSTREAM_URL + path, { method: 'POST' });
  },
  close() { this.isClosed = true; },
};`;

/** Each job prints `begun` and, unless it is cut or fails, `ended`. */
function writePart(kind: Kind, name: string): string {
  return `import http from 'node:http';
    import { setTimeout as sleep } from 'node:timers/promises';
    import { pool } from './pool.mjs';
    async function job() {
      console.log('begun');
      try {
        await pool.send('${name}');
        await pool.send('record');
        console.log('ended');
      } catch (error) {
        console.error(error);
      }
    }
    export function start() {
      ${PARTS[kind].body}
    }`;
}

/** The files, the variables that switch every part on, and the path that each part's jobs call first. */
export function writeService({ servers, pullers, poolCloses, hasWatchdog, exits }: Service) {
  const parts = [...servers, ...pullers].map((part, index) => ({ ...part, name: ['red', 'green', 'blue'][index]! }));
  const switchOf = (name: string) => `ENABLE_${name.toUpperCase()}`;
  const callsOf = (method: string, cares: string[]) =>
    parts.filter(({ care }) => cares.includes(care)).map(({ name }) => `${name}?.${method}()`);
  const main = [
    "import { pool } from './pool.mjs';",
    ...parts.map(({ name }) => `import * as ${name}Part from './${name}.mjs';`),
    ...parts.map(({ name, isOptional }) => {
      const start = `${name}Part.start()`;
      return `const ${name} = ${isOptional ? `process.env.${switchOf(name)} === 'on' ? ${start} : undefined` : start};`;
    }),
    "process.once('SIGTERM', async () => {",
    "console.log('stopping');",
    hasWatchdog ? "setTimeout(() => { console.error('timed out'); process.exit(1); }, 2500).unref();" : '',
    ...callsOf('stop', ['drained', 'stopped']).map((call) => `${call};`),
    poolCloses === 'first' ? 'pool.close();' : '',
    `await Promise.all([${callsOf('drained', ['drained']).join(', ')}]);`,
    poolCloses === 'last' ? 'pool.close();' : '',
    exits ? 'process.exit(0);' : '',
    '});',
    servers.length > 0 ? '' : "console.log('ready');",
  ];
  return {
    files: {
      'main.mjs': main.filter(Boolean).join('\n'),
      'pool.mjs': POOL,
      ...Object.fromEntries(parts.map(({ kind, name }) => [`${name}.mjs`, writePart(kind, name)])),
    },
    env: Object.fromEntries(parts.map(({ name }) => [switchOf(name), 'on'])),
    paths: parts.map(({ name }) => `/${name}`),
  };
}
