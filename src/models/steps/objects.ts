import { isEndEvent, isReadyEvent } from '../../guesses/calls.js';
import { suggests } from '../../guesses/suggests.js';
import type { Machine } from '../../interpreter/machine.js';
import {
  ABSENT,
  isNullish,
  likely,
  List,
  Native,
  probably,
  Table,
  Thing,
  Unknown,
  type Invocation,
  type Value,
} from '../../interpreter/values.js';
import { depend } from '../../shutdown/dependencies.js';
import { runCallback } from '../../shutdown/exit.js';
import { noteStored } from '../../shutdown/left-callbacks.js';
import { leadsToHandler } from '../../shutdown/phases/pruning.js';
import { noteGauge } from '../../shutdown/polling.js';
import { clientOf } from '../../shutdown/work/connections.js';
import { noteFeed } from '../../shutdown/work/feeds.js';
import { handToUnseen } from '../../shutdown/work/unknown-calls.js';
import { memoise } from '../../source/memoise.js';
import { setOf } from '../../source/sets.js';
import type { Site } from '../../source/site.js';
import type { Handler, Intake, Listener, Resource } from '../../timeline/timeline.js';
import { EMITTER_METHODS } from '../builtins/emitters.js';
import { inert } from '../builtins/natives.js';
import { CATALOGUE } from '../libraries/catalogue.js';
import type { Call, Kind, KindName, Library, Member, Members, Property } from '../libraries/library.js';
import { callLibrary, newFrame, startSteps } from './calls.js';
import { valueOf } from './refs.js';

/** A kind and the library whose names it uses. */
export interface Layer {
  readonly library: Library;
  readonly kind: Kind;
}

export interface Hook {
  readonly callback: Value;
  readonly site: Site;
  readonly handler: Handler | undefined;
}

const RELEASES = setOf('unref kill terminate');

const LIBRARY_OBJECTS = new WeakMap<Thing, LibraryObject>();

export function libraryOf(specifier: string): Library | undefined {
  return CATALOGUE.find(({ packages }) => packages.includes(specifier));
}

export function objectBehind(value: Value): LibraryObject | undefined {
  return value instanceof Thing ? LIBRARY_OBJECTS.get(value) : undefined;
}

/** A kind, then each that it extends. */
export function layersOf(from: Library, name: KindName): Layer[] {
  const [packageName = '', own] = name.split('#');
  const library = own === undefined ? from : libraryOf(packageName);
  const kind = library?.kinds?.[own ?? name];
  if (!library || !kind) return [];
  return [{ library, kind }, ...(kind.extends ? layersOf(library, kind.extends) : [])];
}

/** A list's elements. Any other value is a list of one, but for nothing at all. */
export function elementsOf(value: Value): readonly Value[] {
  const known = likely(value);
  if (known instanceof List) return known.items;
  return isNullish(known) ? [] : [value];
}

function isProperty(member: Member): member is Property {
  return 'object' in member || 'value' in member || 'clientsOf' in member || 'gauge' in member || 'isOpen' in member;
}

const textOf = memoise((library: Library): string => JSON.stringify(library));

function stopCallOf(layers: readonly Layer[]): string | undefined {
  // The base kind's own call comes before any that another package adds.
  const members = layers.toReversed().flatMap(({ kind }) => Object.entries(kind.members ?? {}));
  const stops = members
    .map(([name, member]) => ({ name, steps: JSON.stringify(member) }))
    .filter(
      ({ name, steps }) => /^\w+$/.test(name) && steps.includes('{"stop":"this"}') && !steps.includes('{"start":'),
    );
  return (stops.find(({ steps }) => steps.includes('{"drain":"this"}')) ?? stops[0])?.name;
}

/** The call, with a promise, by which a framework drains the server that it keeps inside. */
function ownersStopOf(owner: Value): string | undefined {
  const members = objectBehind(owner)?.layers.flatMap(({ kind }) => Object.entries(kind.members ?? {})) ?? [];
  return members.find(([name, member]) => {
    const steps = JSON.stringify(member);
    return (
      /^\w+$/.test(name) &&
      /"drain":"this\./.test(steps) &&
      /"form":"(promise|either)"/.test(steps) &&
      !steps.includes('{"start":')
    );
  })?.[0];
}

/** What a library emits by itself, and start-up has to hear. */
function isNeededAtStart(machine: Machine, event: string, callback: Value): boolean {
  return isReadyEvent(event) || (event !== 'error' && leadsToHandler(machine, callback));
}

/** What the rehearsal keeps about one object of a catalogued library. */
export class LibraryObject {
  readonly thing: Thing;
  readonly site: Site;
  readonly role: Kind['role'];
  readonly kept = new Map<string, Value>();
  readonly hooks = new Map<string, readonly Hook[]>();
  readonly resource: Resource;
  closedBy: Listener | undefined;
  /** It is known only by its declared type, so it may be any of the library's objects under a second name. */
  isStandIn = false;
  /** The topics or queues that it is known to take work from. */
  readonly names: readonly string[] = [];
  #intake: Intake | undefined;

  /** `host` is the object of a project's class that extends this kind. */
  constructor(
    private readonly machine: Machine,
    readonly layers: readonly Layer[],
    readonly made: readonly Value[] = [],
    readonly parent: Value = undefined,
    host?: Thing,
  ) {
    const isCallable = layers.some(({ kind }) => kind.members?.['()']);
    this.thing =
      host ??
      (isCallable ? new Native((invocation) => (this.member('()') as Native).behaviour(invocation)) : new Thing());
    this.site = machine.site;
    this.role = layers.find(({ kind }) => kind.role)?.kind.role;
    this.resource = { site: this.site };
    Object.assign(this.thing, {
      isOpen: true,
      // A model, table or method that is got from a pool uses that pool.
      onUse: this.role === 'resource' ? () => this.noteUse() : undefined,
      listeners: this.thing.listeners ?? [],
      inherited: (name: string) => this.member(name),
      onFinish: () => this.#useGiven(),
      onListener: (_: Machine, event: string, callback: Value) => this.#onListener(event, callback),
    });
    LIBRARY_OBJECTS.set(this.thing, this);
    if (this.holdsStreams) machine.intakes.setStreams(this.intake, [this.site]);
  }

  get holdsStreams(): boolean {
    return this.layers.some(({ kind }) => kind.holdsStreams);
  }

  get intake(): Intake {
    const { role, site, layers, machine } = this;
    const kind = role === 'puller' || role === 'queue' ? role : 'server';
    this.#intake ??= {
      kind,
      site,
      isScheduler: layers[0]?.library.category === 'scheduler',
      stopCall: stopCallOf(layers),
      ownersStop: kind === 'server' ? ownersStopOf(this.parent) : undefined,
      made: site,
      stopsByCallback: layers.some(({ library }) => library.packages.includes('node:net')),
    };
    if (!machine.intakes.states.has(this.#intake))
      machine.intakes.add(this.#intake, { thing: this.thing, holdsStreams: this.holdsStreams });
    return this.#intake;
  }

  /** The running consumers that were made from it, or that may have been. */
  get pullers(): Thing[] {
    const { library } = this.layers[0] as Layer;
    const isStandIn = (one: LibraryObject): boolean => one.isStandIn && one.layers[0]?.library === library;
    const isUnsure = this.#lineage.some(isStandIn);
    return [...this.machine.intakes.states].flatMap(([{ kind }, { thing, isStarted }]) => {
      const puller = kind === 'puller' && isStarted ? objectBehind(thing) : undefined;
      const isOwn = (maker: LibraryObject): boolean =>
        maker === this || isStandIn(maker) || (isUnsure && maker.layers[0]?.library === library);
      return puller && puller.#lineage.some(isOwn) ? puller.thing : [];
    });
  }

  /** Itself, then what it was made from: by a method of that, or by a function that was given that. */
  get #lineage(): LibraryObject[] {
    const maker = objectBehind(this.made[0]) ?? objectBehind(this.parent);
    return [this, ...(maker ? maker.#lineage : [])];
  }

  subscribe(names: Value): void {
    const known = elementsOf(names).filter((name) => typeof name === 'string');
    this.machine.journal.set(this as LibraryObject, 'names', [...this.names, ...known]);
  }

  unsubscribe(names: Value): void {
    const given: readonly Value[] = elementsOf(names).map(likely);
    const isKnown = given.length > 0 && given.every((name) => typeof name === 'string');
    const left = isKnown ? this.names.filter((name) => !given.includes(name)) : [];
    this.machine.journal.set(this as LibraryObject, 'names', left);
    if (left.length === 0) this.machine.intakes.stop(this.intake);
  }

  holdProcess(): void {
    const { machine, thing, layers } = this;
    machine.handles.hold(thing, {
      kind: layers[0]?.library.category === 'queue' ? 'child' : 'client',
      site: machine.site,
    });
  }

  noteUse(): void {
    const { jobs, run } = this.machine;
    if (this.role !== 'resource' || this.machine.notes.phase !== 'work') return;
    // A close waits for the calls that came before it, and for no others.
    if (!this.closedBy) jobs.piece?.noteResource(this.resource);
    else if (jobs.runningPiece) run?.note({ kind: 'robbed', resource: this.resource });
  }

  member(name: string): Value | typeof ABSENT {
    this.noteUse();
    // What the shutdown tells a child, or asks of a client in a call that we do not know, may be to end.
    const mayEnd =
      this.machine.isShuttingDown && (!this.role || (this.role === 'resource' && suggests('endsSomething', name)));
    if (mayEnd || RELEASES.has(name)) this.machine.handles.release(this.thing);
    const layer = this.layers.find(({ kind }) => kind.members && Object.hasOwn(kind.members, name));
    if (layer) return this.#read(layer.library, layer.kind.members as Members, name);
    if (name === 'then' || this.#lacks(name)) return undefined;
    return (this.role === 'logger' || this.role === 'telemetry') && !EMITTER_METHODS.has(name) ? inert() : ABSENT;
  }

  get #isClient(): boolean {
    return this.role ? this.role === 'resource' : this.layers[0]?.library.category === 'server';
  }

  #lacks(name: string): boolean {
    const { layers, machine } = this;
    return layers.some(({ kind }) => kind.lacks?.includes(name)) && !machine.program.maySet(name, 'property');
  }

  /** A consumer acknowledges each job through the connection that it was made with. */
  #useGiven(): void {
    const given = this.made.flatMap((value) =>
      value instanceof Thing && !objectBehind(value) ? [...value.slots.values()] : [value],
    );
    for (const value of given) if (value instanceof Thing) objectBehind(value)?.noteUse();
  }

  /** The project listens for an event. */
  #onListener(event: string, callback: Value): void {
    const { machine } = this;
    const layer = this.layers.find(({ kind }) => kind.onListener && Object.hasOwn(kind.onListener, event));
    if (layer)
      startSteps(newFrame(machine, layer.library, this.thing, [callback]), layer.kind.onListener?.[event] ?? []);
    else if (this.#isClient) noteFeed(machine, 'on', [event, callback], this.role === 'resource');
    const { executor } = machine.notes;
    if (machine.shutdownRun && executor) {
      machine.intakes.addWaiter(this.intake, executor);
      for (const [wait, promise] of machine.shutdownRun.waits)
        if (wait.intake === this.intake) depend(machine, promise, executor);
    }
    const isOutside = this.layers.some(({ kind }) => kind.outsideEvents?.includes(event));
    if (!isOutside && this.layers.some(({ library }) => textOf(library).includes(`"emit":"${event}"`))) return;
    // A promise of the work hangs on the end of a child or a connection that it has made.
    const isOfWork = machine.jobs.runningPiece && this.thing.born > (machine.notes.job?.born ?? Infinity);
    if (isOfWork && executor && isEndEvent(event)) return void handToUnseen(machine, 'on', [event, callback]);
    if (isEndEvent(event)) noteStored(machine, this.thing, callback, 'call');
    if (!machine.isShuttingDown && isNeededAtStart(machine, event, callback))
      machine.jobs.soon(() => runCallback(machine, callback, [], this.thing));
  }

  #read(library: Library, members: Members, name: string): Value {
    const { machine, thing } = this;
    const member = members[name] as Member;
    if (!isProperty(member)) {
      const calls: readonly Call[] = Array.isArray(member) ? member : [member as Call];
      const call = (invocation: Invocation): ReturnType<Native['behaviour']> =>
        callLibrary(library, calls, thing, invocation);
      const onlyServes = calls.every(
        ({ steps = [], makes, keeps }) => !makes && !keeps && steps.every((step) => 'serve' in step),
      );
      return Object.assign(new Native(call), {
        ignoresImports: onlyServes,
        inherited: (key: string) => (/^(bind|call|apply|then)$/.test(key) ? ABSENT : new Unknown({ isForeign: true })),
      });
    }
    if ('gauge' in member) {
      if (!machine.shutdownRun) return 0;
      noteGauge(machine, thing, '');
      const { piece, isBusy } = machine.jobs;
      const owners = [this, objectBehind(this.parent)];
      return isBusy && (!piece || owners.some((one) => one && piece.isCoveredBy(one.intake))) ? 1 : 0;
    }
    if ('isOpen' in member) return !machine.intakes.stateOf(this.intake).isStopped && probably(true);
    const frame = newFrame(machine, library, thing, []);
    if ('value' in member) return valueOf(frame, member.value);
    if ('clientsOf' in member) return this.#clients(objectBehind(valueOf(frame, member.clientsOf)) ?? this);
    if (!this.kept.has(`.${name}`))
      machine.journal.put(
        this.kept,
        `.${name}`,
        new LibraryObject(machine, layersOf(library, member.object), [], thing).thing,
      );
    return this.kept.get(`.${name}`);
  }

  #clients({ intake }: LibraryObject): Table {
    const clients = new Table(true);
    const isConnected = this.machine.intakes.streamsOf(intake).length > 0;
    const client = clientOf(intake);
    if (isConnected) clients.entries = new Map([[client, client]]);
    return clients;
  }
}
