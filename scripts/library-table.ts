// Writes the tables of docs/libraries.md from the catalogue: `npx tsx scripts/library-table.ts`.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { CATALOGUE } from '../src/models/libraries/catalogue.js';
import type { Category } from '../src/models/libraries/library.js';

export const PAGE = fileURLToPath(new URL('../docs/libraries.md', import.meta.url));

const GENERATED = /(?<=<!-- begin generated tables -->).*(?=<!-- end generated tables -->)/s;

const HEADINGS: Record<Category, string> = {
  server: 'Servers and frameworks',
  lifecycle: 'Shutdown helpers',
  timeout: 'Timeout helpers',
  consumer: 'Queue consumers and bots',
  queue: 'In-process queues, threads and child processes',
  scheduler: 'Schedulers',
  resource: 'Pools and clients',
  telemetry: 'Telemetry and loggers',
};

function sortKey(name: string): string {
  return name.replace('@', '').toLowerCase();
}

function table(category: string, heading: string): string {
  const rows = CATALOGUE.filter((library) => library.category === category)
    .sort((a, b) => (sortKey(a.name) < sortKey(b.name) ? -1 : 1))
    .map(({ name, describes, summary }) => `| ${name} | ${describes} | ${summary} |`);
  return [`### ${heading}`, '', '| Library | Release | On shutdown |', '| - | - | - |', ...rows].join('\n');
}

/** The page, with its tables brought up to date. */
export async function renderPage(): Promise<string> {
  const tables = Object.entries(HEADINGS).map(([category, heading]) => table(category, heading));
  const page = readFileSync(PAGE, 'utf8').replace(GENERATED, () => `\n\n${tables.join('\n\n')}\n\n`);
  return format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, await renderPage());
