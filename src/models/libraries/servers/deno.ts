import type { Library } from '../library.js';
import { each, NOTHING, option, STOPS_AND_DRAINS } from '../phrases.js';

export const deno: Library = {
  name: 'Deno.serve',
  category: 'server',
  packages: [],
  describes: 'commit 00b1d40',
  summary: '`shutdown()` drains with no bound; aborting the `signal` option cuts running requests.',
  exports: {},
  globals: { Deno: { object: 'Deno' } },
  kinds: {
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
