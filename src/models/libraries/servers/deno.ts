import type { Library } from '../library.js';
import { each, NOTHING, option, stopAndDrain, STOPS_AND_DRAINS, TERM_AND_INT } from '../phrases.js';

export const deno: Library = {
  name: 'Deno.serve',
  category: 'server',
  packages: [],
  describes: 'commit 00b1d40',
  summary:
    '`shutdown()` drains with no bound, and `deno serve` calls it; aborting the `signal` option cuts running requests.',
  exports: {},
  command: {
    name: 'deno serve',
    steps: [
      { start: 'this.server', work: 'arg:0.default.fetch' },
      { onSignal: TERM_AND_INT, handler: false, steps: stopAndDrain('this.server') },
    ],
  },
  globals: { Deno: { object: 'Deno' } },
  kinds: {
    Module: { members: { server: { object: 'HttpServer' } } },
    Deno: {
      members: {
        serve: {
          makes: 'HttpServer',
          steps: [
            { start: 'this', work: option('arg:fn', 'arg:0.handler') },
            { onAbort: 'arg:0.signal', steps: [{ stop: 'this' }, { cut: 'this' }] },
          ],
        },
      },
    },
    HttpServer: {
      role: 'server',
      members: { ...each(['shutdown', '@@asyncDispose'], STOPS_AND_DRAINS), ...each(['ref', 'unref'], NOTHING) },
    },
  },
};
