/** A run shorter than this needs no progress line. */
const QUIET_MS = 1000;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export interface Progress {
  readonly update: (done: number, total: number) => void;
  readonly clear: () => void;
}

/** One line that rewrites itself on a terminal. `now` counts from the start of the process. */
export function showProgress(
  stream: { readonly isTTY?: boolean; write(text: string): unknown },
  now: () => number = () => performance.now(),
): Progress {
  let nextDrawMs = QUIET_MS;
  let isShown = false;
  return {
    update(done, total) {
      if (!stream.isTTY || now() < nextDrawMs) return;
      nextDrawMs = now() + REDRAW_MS;
      isShown = true;
      stream.write(`${CLEAR_LINE}Checking file ${done + 1} of ${total} with shutdown code`);
    },
    clear() {
      if (isShown) stream.write(CLEAR_LINE);
      isShown = false;
    },
  };
}
