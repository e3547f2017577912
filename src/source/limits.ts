/** Files larger than this are not read. Hand-written source is rarely a tenth of it. */
export const MAX_FILE_BYTES = 2 * 1024 * 1024;
