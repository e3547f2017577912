/** A line of a file. Paths are absolute, with forward slashes; lines start at 1. */
export interface Line {
  readonly file: string;
  readonly line: number;
}

/** A range of a file. Columns start at 1; offsets count UTF-16 units of the text without its byte-order mark. */
export interface Place extends Line {
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly start: number;
  readonly end: number;
}

/** Something that could not be seen or settled. A gap is never a pass. */
export interface Gap extends Line {
  readonly reason: string;
  /** The key of the settings that would close the gap, if one would. */
  readonly setting?: string;
  /** The function to name in that setting. */
  readonly callee?: string;
  /** The question that it leaves open, and the edit that closes it, where these do not follow from the setting. */
  readonly verdict?: 'handled' | 'stopped' | 'drained' | 'bounded' | 'grace' | 'all';
  readonly remedy?: string;
  /** Set where its remedy is of little use while the service has errors. */
  readonly canWait?: boolean;
  /** Set where a whole file or handler went unchecked. */
  readonly unchecked?: true;
  /** Set where the file is a service's, and could not be read or parsed. */
  readonly failsRun?: true;
}
