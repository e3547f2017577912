/** Files larger than this are not read. Hand-written source is rarely a tenth of it. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** A lock file is only searched, so it may be far larger. */
export const MAX_LOCK_FILE_BYTES = 64 * 1024 * 1024;
