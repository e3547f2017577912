/** Files larger than this are not read. Hand-written source is rarely a tenth of it. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** A lock file is only searched, so it may be far larger. */
export const MAX_LOCK_FILE_BYTES = 64 * 1024 * 1024;

/** How much of an installed package one import may load for the package to be followed. */
export const PACKAGE_LIMITS = {
  files: 30,
  bytes: 128 * 1024,
  /** For a helper that only waits or exits: it starts no intake, and uses no library that is known. */
  helperBytes: 16 * 1024,
} as const;
