import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Decodes a saved file. A byte-order mark picks the encoding and is dropped, as it is in ESLint's text. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}
