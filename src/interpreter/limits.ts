/** The largest things that the interpreter makes. */
export const SIZE_LIMITS = { callDepth: 80, stringLength: 10_000, collectionSize: 2_000 } as const;
