import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export interface Shape {
  readonly services: number;
  /** Files of ordinary code in each service. */
  readonly features: number;
  /** How many of the services have a shutdown handler. */
  readonly handlers: number;
  /** In each entry file: the hooks that its handler runs, more routes, and consumers that a variable switches on. */
  readonly hooks?: number;
  readonly routes?: number;
  readonly switches?: number;
}

/** How many of a service's features its entry file imports by name. They import the rest. */
const ROUTERS = 10;

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** About 4 kB, the size of an ordinary source file. Features form a tree, so that start-up loads them all. */
function feature(index: number, count: number): string {
  const children = times(3, (offset) => ROUTERS + index * 3 + offset).filter((child) => child < count);
  const queries = times(
    8,
    (query) => `
export async function find${index}x${query}(owner: string, limit = ${query + 10}): Promise<Row${index}[]> {
  const { rows } = await pool.query('select * from table_${index} where owner = $1 limit $2', [owner, limit]);
  const kept = (rows as Row${index}[]).filter((row) => row.size > ${query} && !row.name.startsWith('_'));
  if (kept.length === 0) throw new Error(\`Nothing belongs to \${owner}\`);
  return kept.map((row) => ({ ...row, name: row.name.trim() })).sort((a, b) => a.size - b.size);
}`,
  );
  return `import type { Express } from 'express';
import { pool } from '@acme/database';
${children.map((child) => `import { mount${child} } from './feature-${child}.js';`).join('\n')}

interface Row${index} {
  name: string;
  size: number;
}
${queries.join('\n')}

export function mount${index}(app: Express): void {
  app.get('/${index}', async (request, response) => response.json(await find${index}x0(request.path)));
${children.map((child) => `  mount${child}(app);`).join('\n')}
}
`;
}

/** The handler has no time limit, so every service gives a finding and a fix. */
const HANDLER = `
process.once('SIGTERM', async () => {
  await drain(server);
  for (const hook of hooks) await hook();
  await pool.end();
  process.exit(0);
});
`;

function extras({ hooks = 0, routes = 0, switches = 0 }: Shape): string {
  return [
    'const hooks: (() => Promise<unknown>)[] = [];',
    ...times(hooks, (index) => `hooks.push(() => pool.query('select release_${index}()'));`),
    ...times(
      routes,
      (index) =>
        `app.post('/${index}', async (_, response) => response.json(await pool.query('call add_${index}()')));`,
    ),
    ...times(
      switches,
      (index) => `if (process.env.ENABLE_${index}) {
  const timer = setInterval(() => pool.query('call settle_${index}()'), 60_000);
  hooks.push(async () => clearInterval(timer));
}`,
    ),
  ].join('\n');
}

function entry(shape: Shape, hasHandler: boolean): string {
  const { features } = shape;
  const routers = Math.min(features, ROUTERS);
  return `import express from 'express';
import { pool } from '@acme/database';
import { drain } from './drain.js';
${times(routers, (index) => `import { mount${index} } from './features/feature-${index}.js';`).join('\n')}

const app = express();
${times(routers, (index) => `mount${index}(app);`).join('\n')}
${extras(shape)}
const server = app.listen(8080);
${hasHandler ? HANDLER : 'export { drain, pool, server };\n'}`;
}

const DRAIN = `import type { Server } from 'node:http';

export function drain(server: Server): Promise<unknown> {
  return new Promise((resolve) => server.close(resolve));
}
`;

function deploymentFiles(name: string): Record<string, string> {
  return {
    Dockerfile: 'FROM node:22\nWORKDIR /app\nCOPY . .\nCMD ["node", "dist/main.js"]\n',
    'k8s/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 30
      containers:
        - name: ${name}
          image: acme/${name}
`,
  };
}

function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

/** Writes a workspace of Express services that share a database package. */
export function generate(root: string, shape: Shape): string {
  const { services, features, handlers } = shape;
  const tsconfig = JSON.stringify({
    compilerOptions: { module: 'nodenext', strict: true, rootDir: 'src', outDir: 'dist' },
  });
  write(root, {
    'package.json': JSON.stringify({ private: true, workspaces: ['services/*', 'packages/*'] }),
    '.gitignore': 'node_modules\ndist\n*.log\n',
    'packages/database/package.json': JSON.stringify({ name: '@acme/database', main: 'dist/index.js' }),
    'packages/database/src/index.ts': "import pg from 'pg';\n\nexport const pool = new pg.Pool();\n",
  });
  times(services, (index) => {
    const name = `service-${index}`;
    const hasHandler = index < handlers;
    write(path.join(root, 'services', name), {
      'package.json': JSON.stringify({ name, type: 'module', scripts: { start: 'node dist/main.js' } }),
      'tsconfig.json': tsconfig,
      'src/main.ts': entry(shape, hasHandler),
      'src/drain.ts': DRAIN,
      ...Object.fromEntries(times(features, (at) => [`src/features/feature-${at}.ts`, feature(at, features)])),
      ...(hasHandler && deploymentFiles(name)),
    });
  });
  return root;
}
