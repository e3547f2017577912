/**
 * The language in which a library's shutdown behaviour is written down. A library is data: kinds of object,
 * and for each call the steps that it takes. The engine knows the steps and no library.
 */
export interface Library {
  readonly name: string;
  readonly category: Category;
  /** Import specifiers, exactly as written. Node's own modules are given with `node:`. */
  readonly packages: readonly string[];
  /** The release whose source or behaviour the facts were taken from. */
  readonly describes: string;
  /** One sentence for the table of supported libraries: the fact that a user most needs. */
  readonly summary: string;
  /** What an import gives. `default` also serves `require()` and a namespace import when they are called. */
  readonly exports: Members;
  /** Exports of code that the library generates into the project. They count from any import that leads to no file. */
  readonly generates?: readonly string[];
  /** Names that need no import, such as `Bun`. */
  readonly globals?: Members;
  /** A kind named like a class or interface of the package is also what a parameter of that declared type holds. */
  readonly kinds?: Readonly<Record<string, Kind>>;
  /** The package's own command, which runs a server around an entry file. Argument 0 is what that file exports. */
  readonly command?: { readonly name: string; readonly steps: readonly Step[] };
  /** Methods of the project's own classes that the library calls by name. */
  readonly classHooks?: ClassHooks;
  /** What a framework does, as it starts, for each provider or method that has one of the library's decorators. */
  readonly decorators?: Readonly<Record<string, Decorator>>;
  /**
   * Words, one of which a file must hold if it registers a shutdown hook of this library: the registering calls' names,
   * or the package's own, which counts only in quotes.
   */
  readonly registrars?: readonly string[];
}

export type Category =
  'server' | 'lifecycle' | 'timeout' | 'consumer' | 'queue' | 'scheduler' | 'resource' | 'telemetry';

export interface ClassHooks {
  /** Called, in this order, when the application starts. */
  readonly start: readonly string[];
  /** Each is a handler of its own. A `hooks` step with the same name runs them. */
  readonly stop: readonly string[];
  /** The start of the name of each call that makes an application. */
  readonly madeBy: string;
  /** The call without which no signal runs the hooks. */
  readonly enabledBy: string;
  /** The steps that run the hooks when the code that starts the application is not in sight. */
  readonly standalone: readonly Step[];
  /** The modules stop in the order in which they started, and not in the reverse. */
  readonly stopsAsStarted: Condition;
  /** The providers of a module stop side by side, and not before those that they have injected. */
  readonly stopsTogether: Condition;
  /** The decorators of a class that takes requests and of its routes, and the application's property that serves them. */
  readonly routes: { readonly holder: string; readonly decorators: readonly string[]; readonly server: string };
}

export interface Decorator {
  /** For a class's decorator, the method that does the work. */
  readonly method?: string;
  /** The library's module without which the decorator does nothing. */
  readonly needs?: string;
  /**
   * Argument 0 is the method, `arg:1.instance` the provider, and argument 2 the decorator's options. The object that it
   * makes has its members called as class hooks.
   */
  readonly call: Call;
}

export interface Kind {
  /**
   * `server` is given work and `puller` takes it: both are intake. A `queue` holds work that the process gave it.
   * A `resource` is what work depends on. Calls on `telemetry` and `logger` objects that are not listed never wait.
   */
  readonly role?: 'server' | 'puller' | 'queue' | 'resource' | 'telemetry' | 'logger';
  /** Takes the role, members and listeners of another kind. */
  readonly extends?: KindName;
  readonly members?: Members;
  /** Steps taken when the project listens for an event. Argument 0 is the listener. */
  readonly onListener?: Readonly<Record<string, readonly Step[]>>;
  /** Methods that people expect of it, and that it does not have. */
  readonly lacks?: readonly string[];
  /** Events that also come from outside, at a time that no step decides. Listening for one is a wait with no bound. */
  readonly outsideEvents?: readonly string[];
  /** Its clients stay connected until the code ends them, as WebSocket clients do. */
  readonly holdsStreams?: boolean;
}

/** A kind of this library, or `package#Kind` for one of another, such as `node:http#Server`. */
export type KindName = string;

/** The name `()` stands for calling the object itself; `@@asyncDispose` for `Symbol.asyncDispose`. */
export type Members = Readonly<Record<string, Member>>;

/** Of several calls, the first whose `when` holds is taken. A member that is not listed is unknown. */
export type Member = Call | readonly Call[] | Property;

export type Property =
  /** An object of that kind, the same one on each read: a namespace such as `KafkaJS`. */
  | { readonly object: KindName }
  /** A value that the object keeps, or a constant. */
  | { readonly value: Ref }
  /** True until the object has been told to stop. */
  | { readonly isOpen: true }
  /** The open connections of a server: a collection whose elements can be closed or destroyed. */
  | { readonly clientsOf: Ref }
  /** How much work the object holds: above zero while work is in flight. */
  | { readonly gauge: true };

/** A function, method or constructor. `new` makes no difference. */
export interface Call {
  readonly when?: Condition;
  /**
   * Makes an object of this kind. It remembers the call's arguments (`made:0`) and the object that the call was made on
   * (`parent`), it is `this` for the steps, and it is the result unless `returns` says otherwise.
   */
  readonly makes?: KindName;
  /** From this call on, that object keeps the process alive until it is closed: a connected client, or a child. */
  readonly holds?: Ref;
  /** It starts a copy of the program, whose intake counts as this process's own. */
  readonly forksWorker?: boolean;
  /** Values that `this` keeps, read back as `kept:name`. They are stored in order, before the steps run. */
  readonly keeps?: Readonly<Record<string, Ref>>;
  /**
   * How the caller learns that the steps have ended. `sync`, the default: it does not. `promise`: the result is wrapped
   * in one. `callback`: the last function argument is called. `either`: a callback if one is given, else a promise.
   * `both`: both at once.
   */
  readonly form?: 'sync' | 'promise' | 'callback' | 'either' | 'both';
  readonly steps?: readonly Step[];
  /** Undefined if absent. A library's own result that we do not model is `'unknown'`. */
  readonly returns?: Ref;
  /** What follows the error argument of the callback. */
  readonly callsBackWith?: readonly Ref[];
}

/**
 * Where a value comes from. A string is a path: a root, then `.property` parts.
 *
 * | Root | Meaning |
 * | --- | --- |
 * | `this`, `parent` | the object, and the one that made it |
 * | `arg:0`, `arg:fn` | an argument of this call by position, or its last function argument |
 * | `made:0`, `made:fn` | likewise, of the call that made `this` |
 * | `kept:name` | a value that `this` keeps |
 * | `module` | one object for the whole library, of the kind named `Module` if there is one |
 * | `env:NAME` | an environment variable |
 * | `item` | the element that a `forEach` step has got to |
 * | `result` | what the latest `call` step with `isResult` gave |
 * | `process` | Node's `process` |
 * | `signal` | the name of the signal being handled |
 * | `timedOut` | whether the latest `within` step of this call ran out |
 * | `unknown` | a value that cannot be known |
 * | `inert` | likewise, and no call that is reached through it waits |
 *
 * A part may itself be `parent`, `made:0` or `kept:name`: `parent.made:0.timeout`. The part `serial` is a string that
 * no other object has. Any other part is read as the project's code would read it.
 */
export type Ref =
  | string
  | number
  | boolean
  | null
  | { readonly text: string }
  /** The first that is not undefined: an option, then its default. */
  | { readonly first: readonly Ref[] }
  /** The smallest of those that are not undefined. */
  | { readonly least: readonly Ref[] }
  /** The consumers that were made from an object, or from what it made: those of a channel, or of a connection. */
  | { readonly pullersOf: Ref }
  /** A number in other units: `{ scale: 'arg:0.timeout', by: 1000 }`. */
  | { readonly scale: Ref; readonly by: number }
  /** Milliseconds, from a number or from a string such as `'30s'`. */
  | { readonly duration: Ref }
  | { readonly list: readonly Ref[] }
  /** One list of the elements of these, as `forEach` sees them. */
  | { readonly concat: readonly Ref[] }
  | { readonly fields: Readonly<Record<string, Ref>> }
  | { readonly not: Ref }
  /** The property of an object that `key` names. */
  | { readonly read: Ref; readonly key: Ref }
  /** A new object of that kind, whose parent is `this`. */
  | { readonly make: KindName };

export type Condition =
  | { readonly truthy: Ref }
  | { readonly falsy: Ref }
  | { readonly equals: readonly [Ref, Ref] }
  | { readonly typeOf: Ref; readonly is: 'number' | 'string' | 'function' | 'object' | 'undefined' }
  /** A semver range, tested on the release that the user's program runs with. False if nothing names one. */
  | { readonly version: string }
  /** Likewise, but only for a release that is locked, installed or pinned: a fault that a later one has mended. */
  | { readonly release: string }
  /** The deployment sets this variable, or its platform does. */
  | { readonly deployedWith: string }
  /** Node is process 1 wherever it is deployed, so a signal that it has no listener for does not end it. */
  | { readonly processOne: true }
  /** The shutdown makes the call, and not start-up or work. */
  | { readonly shuttingDown: true }
  /** The signal being handled has a listener besides the library's. */
  | { readonly heardByOthers: true }
  /** The object has been told to stop or close before. */
  | { readonly stopped: Ref }
  | { readonly all: readonly Condition[] }
  | { readonly any: readonly Condition[] };

/** Steps run in order; one that waits holds up those after it. The first key names the step and what it acts on. */
export type Step =
  /** Intake begins. `work` is the project's function that each request or job runs. */
  | { readonly start: Ref; readonly work?: Ref }
  /** Gives an intake one more function to run for its requests or jobs, without starting it: a route. `path` is argument 0 by default. */
  | { readonly serve: Ref; readonly work: Ref; readonly path?: Ref }
  /** The object takes its connections from that server, as a WebSocket server does. */
  | { readonly attach: Ref; readonly to: Ref }
  /** The process hands a queue one more piece of work. */
  | { readonly enqueue: Ref }
  /** No new work arrives from now on. */
  | { readonly stop: Ref }
  /** The object takes work from a topic or queue of that name, or from each of a list. */
  | { readonly subscribe: Ref; readonly to: Ref }
  /** Stops the object once no name is known to be left. A name that cannot be known stands for them all. */
  | { readonly unsubscribe: Ref; readonly from: Ref }
  /** Waits, with no bound, for the object's work in flight. */
  | { readonly drain: Ref }
  /**
   * Destroys the connections or drops the running jobs, which ends any `drain` of the object. With `sparesUpgraded` its
   * WebSocket clients stay, and so does the drain. `remark` is as for `exit`.
   */
  | { readonly cut: Ref; readonly sparesUpgraded?: boolean; readonly remark?: string }
  /** Disconnects the object's long-lived clients and, unless `alone`, those of whatever is attached to it. */
  | { readonly endStreams: Ref; readonly alone?: boolean }
  /** Says whether any client is expected to connect to an object that `holdsStreams`. */
  | { readonly expectStreams: Ref; readonly expected: boolean }
  /** The object can no longer be used. Waits, with no bound, unless `instant`. */
  | { readonly close: Ref; readonly instant?: boolean }
  /** Waits, with no bound, for buffered data to be sent. */
  | { readonly flush: Ref }
  /** Writes to a local database, with no wait. */
  | { readonly store: Ref }
  /** Waits for a promise of the project's. */
  | { readonly await: Ref }
  /** Waits until the object emits that event. */
  | { readonly until: Ref; readonly event: Ref }
  /** `signal` makes it reject when aborted. `projectOwned` marks a delay that the project asks for. */
  | { readonly sleep: Ref; readonly signal?: Ref; readonly projectOwned?: boolean }
  /**
   * Gives `steps` this many milliseconds, then takes `atDeadline` and goes on without them. A limit that is undefined is
   * no bound. `projectOwned` marks a timeout helper, whose deadline branch is the project's to write; `signal` ends the
   * wait early by rejecting.
   */
  | {
      readonly within: Ref;
      readonly steps: readonly Step[];
      readonly atDeadline?: readonly Step[];
      readonly projectOwned?: boolean;
      readonly signal?: Ref;
    }
  /** Starts all the lists at once and waits for them all. */
  | { readonly together: readonly (readonly Step[])[] }
  /** Starts the steps and goes on without waiting. */
  | { readonly detach: readonly Step[] }
  /** Takes the steps, unless `this` is taking those of that name already: then it waits for them. */
  | { readonly shared: string; readonly steps: readonly Step[] }
  /** `this` is an application, whose providers are those of that root module. */
  | { readonly wire: Ref }
  | { readonly if: Condition; readonly then: readonly Step[]; readonly else?: readonly Step[] }
  /** Takes the steps for each element of a list. Any other value but undefined counts as a list of one. */
  | { readonly forEach: Ref; readonly steps: readonly Step[] }
  | { readonly try: readonly Step[]; readonly catch: readonly Step[] }
  /**
   * Calls a function, or that method of an object, and waits for its promise. An undefined target is skipped; an array
   * has each element called in turn. `waits: 'callback'` passes a last argument to call when done; `'arity'` does so only
   * if the function declares a parameter for it and otherwise waits for its promise; `'either'` waits for
   * its promise or, if it returns none, for that callback; `'never'` does not wait.
   * `isResult` makes what it gives the result of the library's call.
   */
  | {
      readonly call: Ref;
      readonly method?: string;
      readonly with?: readonly Ref[];
      readonly waits?: Waits;
      readonly isResult?: boolean;
    }
  /** Waits for code of the project's that the engine cannot follow, and leaves this gap. */
  | { readonly unseen: string }
  /** As `keeps`, between two steps. */
  | { readonly keeps: Readonly<Record<string, Ref>> }
  /** Sets the property of an object that `key` names. */
  | { readonly assign: Ref; readonly key: Ref; readonly value: Ref }
  /** Adds a function to a named list on `of` (default `this`). `handler` makes it a handler of its own. */
  | { readonly addHook: string; readonly fn: Ref; readonly of?: Ref; readonly handler?: boolean }
  /** Runs a named list, as `call` would. In the order `modules` it runs the class hooks of that name. */
  | {
      readonly hooks: string;
      readonly of?: Ref;
      readonly order?: 'added' | 'reversed' | 'together' | 'modules';
      readonly with?: readonly Ref[];
      readonly waits?: Waits;
    }
  /**
   * Listens for signals: a name, a list, or a string of names with spaces between. A further signal takes the `again`
   * steps or, with `once`, finds the listener gone. The call is a handler that the project registers, unless `handler` says otherwise:
   *
   * | Value | Meaning |
   * | --- | --- |
   * | `false` | the hooks that it runs are the handlers |
   * | `'framework'` | the call is a handler, and so is each class hook that it runs |
   * | `'made'` | the registration is the call that made `this` |
   * | `'unasked'` | the library listens of its own accord, and is judged as the project's handler would be |
   * | `'incidental'` | it only tidies up after itself, so the service still needs a handler |
   */
  | {
      readonly onSignal: Ref;
      readonly except?: Ref;
      readonly once?: boolean;
      readonly again?: readonly Step[];
      readonly steps: readonly Step[];
      readonly handler?: false | 'framework' | 'made' | 'unasked' | 'incidental';
    }
  /** Takes the steps when that abort signal fires. */
  | { readonly onAbort: Ref; readonly steps: readonly Step[] }
  | { readonly emit: string; readonly on?: Ref; readonly with?: readonly Ref[] }
  /** Sets the call's result, in place of `returns`. */
  | { readonly result: Ref }
  /** Throws, or rejects, with this message. With `isSure` it is a clause, and the call is reported as a crash. */
  | { readonly fail: string; readonly isSure?: boolean }
  /** `remark` is a sentence for a report that blames this step: what the user can do about it. */
  | { readonly exit: Ref; readonly remark?: string }
  /** Removes the library's listener and sends the signal again: to the listeners that are left, or else to end the process. */
  | { readonly reraise: true; readonly remark?: string };

export type Waits = 'promise' | 'callback' | 'arity' | 'either' | 'never';
