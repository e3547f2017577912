// Reads the manual's pages, and runs the audit on the programs that they show.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, onTestFinished } from 'vitest';
import { main } from '../../src/audit/main.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');

export const read = (file) => readFileSync(path.resolve(ROOT, file), 'utf8');

export const nodesOf = (page) => fromMarkdown(read(page)).children;

const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');

/** A page's parts, each from one heading to the next, with the second-level heading that it is under. */
export function partsOf(page) {
  const parts = [];
  for (const node of nodesOf(page)) {
    if (node.type === 'heading') {
      const heading = textOf(node);
      const section = node.depth <= 2 ? heading : parts.at(-1).section;
      parts.push({ heading, depth: node.depth, section, blocks: [], prose: '' });
    } else if (node.type === 'code') parts.at(-1).blocks.push(node);
    else if (node.type === 'paragraph') parts.at(-1).prose += textOf(node);
  }
  return parts;
}

/** A block's file is named by `title=` after its language, and is otherwise the program's main file. */
export const fileOf = ({ lang, meta }) => /title=(\S+)/.exec(meta ?? '')?.[1] ?? `main.${lang}`;

/** Writes the blocks to a folder that lasts as long as the test. */
export function programOf(blocks) {
  const folder = mkdtempSync(path.join(tmpdir(), 'drain-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const block of blocks) {
    const file = path.join(folder, fileOf(block));
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${block.value}\n`);
  }
  return folder;
}

export async function audit(cwd, ...args) {
  let printed = '';
  const stream = { write: (text) => (printed += text) };
  await main(args, { env: {}, cwd: () => cwd, stdout: stream, stderr: stream });
  return printed;
}

export async function strictReport(cwd) {
  return JSON.parse(await audit(cwd, '--preset', 'strict', '--format', 'json'));
}

/**
 * Holds each code block that follows a `<!-- kind: what -->` comment to the text that `sources[kind](what)` gives.
 * vitest's `--update` rewrites the page.
 */
export async function expectFreshBlocks(page, sources) {
  let text = read(page);
  const blocks = [...text.matchAll(/(<!-- (\w+): (.+) -->\n\n```\w+\n)([^]*?)^```/gm)];
  expect(blocks).not.toEqual([]);
  for (const [, opening, kind, what, old] of blocks) {
    const fresh = await sources[kind](what);
    text = text.replace(opening + old, () => opening + fresh);
  }
  await expect(text).toMatchFileSnapshot(path.join(ROOT, page));
}
