/** A file that cannot be read as its format. It becomes a gap, and the other files are still read. */
export class BrokenFile extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
