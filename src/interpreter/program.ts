import type { TS } from '../source/compiler.js';
import type { Parsed } from '../source/parse.js';

/** The files of the program to interpret. */
export interface Program {
  readonly entry: string;
  parse(file: string): Parsed;
  read(file: string): string | undefined;
  readJson(file: string): unknown;
  resolve(specifier: string, from: string): string | undefined;
  /** The import by which the project loads a script of a package that listens for a signal. */
  importOf(script: TS.SourceFile): TS.Node | undefined;
  /** A text test that spares the parsing of most files behind an `export *`. */
  mayExport(file: string, name: string): boolean;
  /** Whether loading the file has effects that matter, so that its import cannot be put off. */
  isEager(file: string): boolean;
  /** Whether a top-level declaration has such effects, so that it has to run in its turn. */
  hasEffects(initializer: TS.Expression): boolean;
}
