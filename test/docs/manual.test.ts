import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json';
import { RULES } from '../../rules/index.js';
import { audit, expectFreshBlocks, nodesOf, partsOf, read, ROOT } from './pages.js';

const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(path.join(ROOT, 'docs'), { recursive: true }).map((file) => `docs/${file}`),
].filter((file) => file.endsWith('.md'));

/** What the comment before a code block says that it holds. */
const SOURCES = {
  file: read,
  output: async (command) => {
    const [, ...args] = command.split(' ');
    const printed = await audit(ROOT, ...args);
    // The findings that follow a timeline are shown once, at the top.
    return args.includes('--explain') ? /^.*?killed\n/s.exec(printed)[0] : printed;
  },
};

const linksIn = (node) => (node.type === 'link' ? [node.url] : (node.children ?? []).flatMap(linksIn));

const anchorOf = ({ heading }) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? path.join(ROOT, path.dirname(page), file) : path.join(ROOT, page);
  return existsSync(target) && (!anchor || partsOf(target).map(anchorOf).includes(anchor));
}

it.each(['README.md', 'docs/guide.md'])('%s shows real programs and real output', async (page) => {
  await expectFreshBlocks(page, SOURCES);
});

describe.each(PAGES)('%s', (page) => {
  it('has no broken link', () => {
    const links = nodesOf(page)
      .flatMap(linksIn)
      .filter((link) => !/^\w+:/.test(link));
    expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
  });
});

describe('the README', () => {
  const readme = read('README.md');

  it('lists every rule with its description', () => {
    for (const { name, description } of RULES)
      expect(readme.split('\n').find((line) => line.includes(`(docs/rules/${name}.md)`))).toContain(description);
  });

  it('names the real tarball and the command whose output it shows', () => {
    expect(readme).toContain(`${manifest.name}-${manifest.version}.tgz`);
    expect(manifest.scripts.example).toBe(`node ${manifest.bin['drain-audit']} fixtures/example`);
  });
});

it.each(PAGES)('%s never leaves npx to look for the command in the registry', (page) => {
  expect(read(page)).not.toMatch(/(npx|npm exec) [^`\n]*drain/);
});
