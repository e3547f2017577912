import type { Machine } from '../interpreter/machine.js';
import { Thing, type Value } from '../interpreter/values.js';
import type { TS } from '../source/compiler.js';
import { packageAround } from '../source/parse.js';
import type { Site } from '../source/site.js';
import type { Handler } from '../timeline/timeline.js';
import { runCallback } from './exit.js';
import { closureOf, identityOfListener } from './handlers.js';
import { shutdownOf } from './notes.js';
import type { Run } from './run.js';

export interface SignalListener {
  readonly signal: string;
  readonly callback: Value;
  readonly once: boolean;
  readonly site: Site;
  readonly handler: Handler | undefined;
}

/** The process's signal listeners, and the handlers that they make up. */
export class Signals {
  /** What the program knows as `process`. */
  readonly process: Thing = Object.assign(new Thing(), { listeners: [], isOpen: true });
  readonly listeners: readonly SignalListener[] = [];
  readonly #removed: SignalListener[] = [];
  readonly #handlers = new Map<unknown, Handler>();
  readonly #incidental = new Set<Value>();
  readonly #reached = new Set<TS.Node>();

  constructor(private readonly machine: Machine) {}

  /** The registering calls that have run, whatever they listen for. */
  get reached(): ReadonlySet<TS.Node> {
    return this.#reached;
  }

  /** The signals that something listens for in order to stop the service. */
  get handled(): Set<string> {
    return new Set(this.listeners.flatMap(({ signal, callback }) => (this.#incidental.has(callback) ? [] : signal)));
  }

  noteIncidental(callback: Value): void {
    this.#incidental.add(callback);
  }

  noteReached(registration: TS.Node): void {
    this.#reached.add(registration);
  }

  /** The handler that a registration belongs to. `node` is a call, or a method that a framework calls. */
  handlerAt(node: TS.Node, callback: Value, library?: string): Handler {
    const installed = packageAround(node);
    if (installed)
      return Object.assign(this.handlerAt(this.machine.ownNodeFor(node), undefined, installed), { isUnasked: true });
    const key = library === undefined ? identityOfListener(node, this.machine.program.settings) : node;
    const entry = closureOf(callback)?.node;
    const handler = this.#handlers.get(key) ?? { registrations: [], signals: new Set(), entry, library };
    this.#handlers.set(key, handler);
    if (!handler.registrations.includes(node)) handler.registrations.push(node);
    this.noteReached(node);
    return handler;
  }

  add(signal: string, callback: Value, once: boolean, handler: Handler | undefined, isFirst = false): void {
    const listener = { signal, callback, once, site: this.machine.site, handler };
    handler?.signals.add(signal);
    this.#set(isFirst ? [listener, ...this.listeners] : [...this.listeners, listener]);
  }

  remove(signal: Value, callback?: Value): void {
    const goes = (listener: SignalListener): boolean =>
      (signal === undefined || listener.signal === signal) &&
      (callback === undefined || listener.callback === callback);
    if (!this.machine.run) this.#removed.push(...this.listeners.filter(goes));
    this.#set(this.listeners.filter((listener) => !goes(listener)));
  }

  /** A start-up that removed its last listener for a signal went down a path that our guesses should not have taken. */
  restoreLastListeners(): void {
    this.#set([...this.listeners, ...this.#removed.filter(({ signal }) => !this.firstHeard([signal]))]);
  }

  /** The first of these signals that anything listens for. */
  firstHeard(signals: readonly string[]): string | undefined {
    return signals.find((signal) => this.listeners.some((listener) => listener.signal === signal));
  }

  /** Queues a call of every listener of the run's signal. */
  deliver(run: Run, isRepeat: boolean): void {
    const { machine } = this;
    const { signal } = run.scenario;
    const hearing = this.listeners.filter((listener) => listener.signal === signal);
    for (const heard of hearing) {
      const { callback, site, handler, once } = heard;
      const listener = { handler, registration: site, isRepeat };
      run.listeners.push(listener);
      machine.eventLoop.enqueue(shutdownOf(listener, site), () => {
        // The listeners before it still count it.
        if (once) this.#set(this.listeners.filter((other) => other !== heard));
        run.note({ kind: 'enter' });
        runCallback(machine, callback, [signal], this.process);
      });
    }
  }

  #set(listeners: readonly SignalListener[]): void {
    this.machine.journal.set(this as Signals, 'listeners', listeners);
  }
}
