import type { Script } from './script.js';

/** One class does for every kind of stream. Buffers have no limit, so there is no back pressure. */
export const STREAMS: Script = {
  exports: ['Readable', 'Writable', 'Duplex', 'Transform', 'PassThrough', 'finished', 'pipeline', 'promises'],
  text: `({ EventEmitter, isKnown, unseen }) => {
    const HOOKS = ['write', 'writev', 'final', 'transform', 'flush', 'read'];
    class Stream extends EventEmitter {
      #written = [];
      #pushed = [];
      #reader;
      #source;
      #isWriting = false;
      #isOver = false;
      writableEnded = false;
      writableFinished = false;
      destroyed = false;

      constructor(options = {}) {
        super();
        for (const name of HOOKS)
          if (typeof options[name] === 'function') this['_' + name] = options[name];
      }
      static from(source) {
        const stream = new Stream();
        stream.#source = source;
        return stream;
      }
      get writableLength() {
        return this.#written.length + (this.#isWriting ? 1 : 0);
      }
      write(chunk, ...rest) {
        if (this.writableEnded || this.destroyed) return false;
        this.#written.push({ chunk, whenWritten: rest.find((one) => typeof one === 'function') });
        this.#goOn();
        return true;
      }
      end(...args) {
        const whenFinished = args.find((one) => typeof one === 'function');
        if (args.length > 0 && args[0] !== whenFinished) this.write(args[0]);
        this.writableEnded = true;
        this.#goOn();
        if (whenFinished) finished(this, whenFinished);
        return this;
      }
      #goOn() {
        if (this.#isWriting || this.destroyed) return;
        if (this.#written.length > 0) this.#writeNext(this.#written.shift());
        else if (this.writableEnded) this.#finish();
      }
      #writeNext({ chunk, whenWritten }) {
        this.#isWriting = true;
        const next = (error, output) => {
          if (output !== undefined) this.push(output);
          this.#isWriting = false;
          whenWritten?.();
          this.#goOn();
        };
        if (this._transform) this._transform(chunk, 'buffer', next);
        else if (this._write) this._write(chunk, 'buffer', next);
        else if (this._writev) this._writev([{ chunk }], next);
        else next(undefined, chunk);
      }
      #finish() {
        this.#isWriting = true;
        const last = this._flush ?? this._final ?? ((next) => next());
        last.call(this, () =>
          queueMicrotask(() => {
            this.#isWriting = false;
            this.writableFinished = true;
            this.push(null);
            this.emit('finish');
            this.destroy();
          }),
        );
      }
      push(chunk) {
        if (chunk === null) this.#isOver = true;
        else if (this.listenerCount('data') > 0) this.emit('data', chunk);
        else this.#pushed.push(chunk);
        if (chunk === null) this.emit('end');
        const wake = this.#reader;
        this.#reader = undefined;
        wake?.();
        return true;
      }
      destroy() {
        if (this.destroyed) return this;
        this.destroyed = true;
        if (!this.#isOver) this.push(null);
        this.emit('close');
        return this;
      }
      #take() {
        if (this.#pushed.length > 0) return { value: this.#pushed.shift(), done: false };
        if (this.#isOver) return { done: true };
        const woken = new Promise((wake) => {
          this.#reader = wake;
          this._read?.();
        });
        return woken.then(() => this.#take());
      }
      async *#fromSource() {
        for await (const chunk of this.#source) if (this.destroyed) return; else yield chunk;
      }
      [Symbol.asyncIterator]() {
        return this.#source ? this.#fromSource() : { next: () => this.#take() };
      }
      pipe(target) {
        if (isKnown(target) && target instanceof Stream) pour(this, target);
        return target;
      }
    }
    for (const name of HOOKS) Stream.prototype['_' + name] = undefined;
    for (const name of ['cork', 'uncork', 'pause', 'resume', 'unpipe', 'setEncoding'])
      Stream.prototype[name] = function () { return this; };

    async function pour(source, target) {
      for await (const chunk of source) await new Promise((next) => target.write(chunk, next) || next());
      target.end();
    }
    function finished(stream, ...rest) {
      if (isKnown(stream) && stream instanceof Stream && stream.destroyed) queueMicrotask(() => rest.at(-1)());
      else stream.once('close', () => rest.at(-1)());
    }
    const promises = {
      finished: (stream) => new Promise((resolve) => finished(stream, resolve)),
      pipeline(...given) {
        const isSeen = (stage) => isKnown(stage) && (stage instanceof Stream || typeof stage === 'function');
        const hasOptions = isKnown(given.at(-1)) && !isSeen(given.at(-1)) && 'signal' in given.at(-1);
        const stages = hasOptions ? given.slice(0, -1) : given;
        if (!stages.slice(1).every(isSeen)) return unseen.pipeline();
        const [first, ...rest] = stages;
        const join = (source, stage) => (stage instanceof Stream ? (pour(source, stage), stage) : stage(source, {}));
        const last = rest.reduce(join, typeof first === 'function' ? first({}) : first);
        return last instanceof Stream ? promises.finished(last) : last;
      },
    };
    function pipeline(...stages) {
      const whenDone = stages.pop();
      Promise.resolve(promises.pipeline(...stages)).then(() => whenDone(), whenDone);
      return stages.at(-1);
    }
    const kinds = { Readable: Stream, Writable: Stream, Duplex: Stream, Transform: Stream, PassThrough: Stream };
    return { ...kinds, finished, pipeline, promises };
  }`,
};

export const WEB_STREAMS: Script = {
  exports: ['WritableStream'],
  text: `() => ({
    WritableStream: class {
      constructor(sink = {}) {
        let tail = Promise.resolve();
        const inTurn = (act) => (tail = tail.then(act));
        const close = () => inTurn(() => sink.close?.());
        const write = (chunk) => inTurn(() => sink.write?.(chunk));
        Object.assign(this, { close, getWriter: () => ({ write, close, releaseLock() {} }) });
      }
    },
  })`,
};
