import { parse, type ParseError } from 'jsonc-parser';

export interface Json {
  /** As much as could be made out. */
  readonly value: unknown;
  /** The offset of the first mistake. */
  readonly mistakeAt: number | undefined;
}

/** JSON, with comments and trailing commas allowed. */
export function parseJsonc(text: string): Json {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    return { value, mistakeAt: errors[0]?.offset };
  } catch (error) {
    // The parser recurses, so a text nested thousands deep overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    return { value: undefined, mistakeAt: 0 };
  }
}
