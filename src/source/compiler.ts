import { createRequire } from 'node:module';
import type { ts as TS } from 'ts-morph';
import { once } from './memoise.js';

export type { TS };

const load = once(() => (createRequire(import.meta.url)('ts-morph') as { ts: typeof TS }).ts);

/** The compiler exports getters, which are slow for code that reads them constantly, so each is copied when first read. */
const copying: ProxyHandler<object> = {
  get(_, name, copy: object): unknown {
    const value: unknown = Reflect.get(load(), name);
    Object.defineProperty(copy, name, { value });
    return value;
  },
};

/** Unlike `{}`, this keeps one shape as it grows, so V8 need not compile its readers again. */
const asDictionary: unknown = Object.create(null);

/** The compiler inside ts-morph. Loading it costs more than all else on a small project, so it waits for its first use. */
export const ts = Object.setPrototypeOf(asDictionary, new Proxy({}, copying)) as typeof TS;
