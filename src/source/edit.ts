/** Replaces a range of one file's text. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** One change to one file. Its edits do not overlap. */
export interface Fix {
  readonly file: string;
  readonly edits: readonly Edit[];
}
