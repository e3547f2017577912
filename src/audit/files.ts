import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { foldersUpFrom } from '../source/paths.js';
import { UsageError } from './usage-error.js';

function cannotWrite(file: string, error: unknown, detail = ''): UsageError {
  const { code } = error as NodeJS.ErrnoException;
  return new UsageError(`could not write ${file}${detail} (${code})`, { cause: error });
}

/** One at a time: Node's `recursive` option tries for ever where a folder that exists answers ENOENT, as /proc does. */
function makeFoldersFor(file: string): void {
  for (const folder of [...foldersUpFrom(path.dirname(file))].reverse()) {
    try {
      mkdirSync(folder);
    } catch (error) {
      if (!existsSync(folder)) throw cannotWrite(file, error, `: the folder ${folder} cannot be made`);
    }
  }
}

function writeOrExplain(file: string, write: () => void): void {
  makeFoldersFor(file);
  try {
    write();
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

/** Replaces a file in one step. Its mode and owner stay, and a link to it stays a link. */
export async function writeAtomically(file: string, content: string | Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  writeOrExplain(file, () => writeFileAtomic.sync(file, content));
}

/** Writes in place, because a report may go to a pipe or a device, which a rename would replace. */
export function writeReport(file: string, content: string): void {
  writeOrExplain(file, () => writeFileSync(file, content));
}

/** How to save new text in a file's own encoding, or why that cannot be done. */
export type Encoding =
  | { readonly encode: (text: string) => Buffer; readonly hasMark: boolean; readonly refusal?: never }
  | { readonly encode?: never; readonly refusal: string };

/** `text` is what the file is believed to hold. If encoding it does not give the file's bytes, a write would lose some. */
export function encodingOf(file: string, text: string): Encoding {
  if (text === '' && !existsSync(file)) return { encode: (content) => Buffer.from(content), hasMark: false };
  let bytes: Buffer;
  try {
    accessSync(file, constants.W_OK);
    bytes = readFileSync(file);
  } catch (error) {
    return { refusal: `it cannot be written (${(error as NodeJS.ErrnoException).code})` };
  }
  const marked = getBOMEncoding(bytes);
  function encode(content: string): Buffer {
    if (!marked) return Buffer.from(content);
    const encoded = Buffer.from(`\uFEFF${content}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
    return marked === 'utf-16be' ? encoded.swap16() : encoded;
  }
  if (encode(text).equals(bytes)) return { encode, hasMark: marked !== null };
  return { refusal: 'it is not valid UTF-8 or UTF-16, or it changed during the run' };
}
