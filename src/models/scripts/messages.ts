// The ways in which Node passes work on, within a process and to its threads.
import type { Script } from './script.js';

/** One store does for all, as one piece of work is followed at a time. */
export const ASYNC_HOOKS: Script = {
  exports: ['AsyncLocalStorage'],
  text: `({ unseen }) => ({
    AsyncLocalStorage: class {
      #store = unseen.store;
      run(store, act, ...args) { this.#store = store; return act(...args); }
      exit(act, ...args) { return act(...args); }
      enterWith(store) { this.#store = store; }
      getStore() { return this.#store; }
      disable() {}
    },
  })`,
};

export const DIAGNOSTICS: Script = {
  exports: ['channel', 'subscribe', 'unsubscribe'],
  text: `({ EventEmitter }) => {
    const bus = new EventEmitter();
    const subscribe = (name, listener) => void bus.on(name, listener);
    const unsubscribe = (name, listener) => void bus.off(name, listener);
    const channel = (name) => ({
      get hasSubscribers() { return bus.listenerCount(name) > 0; },
      publish: (message) => void bus.emit(name, message, name),
      subscribe: (listener) => subscribe(name, listener),
      unsubscribe: (listener) => unsubscribe(name, listener),
    });
    return { channel, subscribe, unsubscribe };
  }`,
};

export const CHANNELS: Script = {
  exports: ['MessageChannel'],
  text: `({ EventEmitter }) => {
    class Port extends EventEmitter {
      postMessage(data) {
        setImmediate(() => { this.other.emit('message', data); this.other.onmessage?.({ data }); });
      }
      start() {} close() {} ref() {} unref() {}
    }
    return {
      MessageChannel: class {
        port1 = new Port();
        port2 = Object.assign(new Port(), { other: this.port1 });
        constructor() { this.port1.other = this.port2; }
      },
    };
  }`,
};

export const UTIL: Script = {
  exports: ['callbackify'],
  text: `() => ({
    callbackify: (original) => function (...args) {
      const whenDone = args.pop();
      original.apply(this, args).then((value) => whenDone(null, value), whenDone);
    },
  })`,
};
