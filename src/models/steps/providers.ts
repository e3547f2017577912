// Makes and starts the objects whose methods a framework calls, and says in which order it stops them.
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { Closure, Native, Thing, type Value } from '../../interpreter/values.js';
import { STARTUP } from '../../shutdown/notes.js';
import type { Provider, WiredModule } from '../../shutdown/program.js';
import { tryOut } from '../../shutdown/work/deliveries.js';
import { ts, type TS } from '../../source/compiler.js';
import { declaredName } from '../../source/syntax.js';
import { applicationOf, instanceOf, madeBy, type Application } from '../containers/nest-providers.js';
import { CATALOGUE } from '../libraries/catalogue.js';
import type { ClassHooks, Library } from '../libraries/library.js';
import { newFrame, startSteps, type StepFrame } from './calls.js';
import { applyDecorators, serveRoutes } from './decorators.js';
import type { Hook } from './objects.js';
import { holds } from './refs.js';

/** How far one start hook is followed: far enough to see what intake it starts. */
const START_HOOK_STEPS = 20_000;
const START_HOOK_FILES = 12;

/** The objects whose hooks a framework calls. */
class Providers extends Thing {
  /** The application that stops them. Where a process has several, each really has objects of its own. */
  owner: Value;

  constructor(
    /** Each turn begins when the one before has ended. Those of one turn run side by side. */
    readonly turns: readonly (readonly Value[])[],
    /** Those that no module is seen to list. */
    readonly unplaced: readonly Value[],
  ) {
    super();
  }
}

export type ClassHook = Hook & { readonly self?: Value };

/** The turns in which the hooks of a name are called. The lists of turns run side by side. */
export function classHooksOf({ machine, library, self: app }: StepFrame, name: string): ClassHook[][][] {
  const providers = machine.singletons.get(`providers:${library.name}`);
  if (!(providers instanceof Providers) || !machine.isShuttingDown || !library.classHooks?.stop.includes(name))
    return [];
  if ((providers.owner ?? app) !== app) return [];
  machine.journal.set(providers, 'owner', app);
  const hooksOf = (objects: readonly Value[], isPlaced: boolean): ClassHook[] =>
    objects.flatMap((self): ClassHook[] => {
      const callback = getProperty(machine, self, name);
      if (callback instanceof Native) return [{ callback, self, site: machine.site, handler: undefined }];
      if (!(callback instanceof Closure)) return [];
      const handler = machine.signals.handlerAt(callback.node, callback, library.name);
      handler.isInOrder = isPlaced;
      return [{ callback, self, site: { node: callback.node, caller: machine.site }, handler }];
    });
  const turns = providers.turns.map((turn) => hooksOf(turn, true)).filter((turn) => turn.length > 0);
  return [[hooksOf(providers.unplaced, false)], turns];
}

function start(machine: Machine, hooks: ClassHooks, self: Value): void {
  for (const name of hooks.start) {
    const hook = getProperty(machine, self, name);
    if (!(hook instanceof Closure)) continue;
    const context = at(STARTUP, { node: hook.node, caller: undefined });
    tryOut(machine, context, () => callValue(machine, hook, self, []), START_HOOK_STEPS, START_HOOK_FILES);
  }
}

/** Whether making or starting a provider may start intake. */
function mayStartIntake({ program }: Machine, { start }: ClassHooks, { type, literal }: Provider): boolean {
  const runsAtStart = (member: TS.ClassElement): boolean =>
    ts.isConstructorDeclaration(member) ||
    (ts.isPropertyDeclaration(member) && member.initializer !== undefined && !ts.isFunctionLike(member.initializer)) ||
    start.includes(declaredName(member) ?? '');
  return [...(literal ? [literal] : []), ...(type?.members.filter(runsAtStart) ?? [])].some((node) =>
    program.mayStartIntake(node),
  );
}

function distanceOf({ distance, isGlobal }: WiredModule, putsGlobalsDeepest: boolean): number {
  return isGlobal && putsGlobalsDeepest ? Number.MAX_SAFE_INTEGER : distance;
}

/** Makes the providers that matter to a shutdown, module by module, in the order in which the framework starts them. */
function wire(
  machine: Machine,
  library: Library,
  hooks: ClassHooks,
  application: Application,
  withHooks: ReadonlySet<TS.Node>,
): { turns: Value[][]; placed: Set<TS.Node> } {
  const { wiring, site } = application;
  const [stopsInReverse, stopsByLevel] = [hooks.stopsAsStarted, hooks.stopsTogether].map(
    (condition) =>
      !machine.within(at(STARTUP, site), () => holds(newFrame(machine, library, undefined, []), condition)),
  ) as [boolean, boolean];
  const modules = wiring.modules.toSorted(
    (first, second) => distanceOf(second, stopsInReverse) - distanceOf(first, stopsInReverse),
  );
  const placed = new Set<TS.Node>();
  const made = new Set<Value>();
  function make(provider: Provider): { self: Value; type: Provider['type'] }[] {
    const { type, literal } = provider;
    if (!(type && withHooks.has(type)) && !mayStartIntake(machine, hooks, provider)) return [];
    const self = literal ? madeBy(machine, literal) : type && instanceOf(machine, type);
    if (!(self instanceof Thing) || made.has(self)) return [];
    made.add(self);
    if (self.origin) placed.add(self.origin);
    start(machine, hooks, self);
    return [{ self, type: type && withHooks.has(type) ? type : undefined }];
  }
  const byModule = modules.map(({ node, providers }): Value[][] => {
    const own = providers.flatMap(make);
    const isSplit = stopsByLevel && own.filter(({ type }) => type).length > 1;
    const levels = own.map(({ type }) => (isSplit && type ? wiring.levelOf(type) : 0));
    const turns = [...new Set(levels)]
      .sort((first, second) => second - first)
      .map((level) => own.filter((_, index) => levels[index] === level).map(({ self }) => self));
    return [...turns, make({ type: node, literal: undefined }).map(({ self }) => self)];
  });
  // The libraries' own modules are global, or deeper than the modules that import them.
  byModule.unshift([applyDecorators(machine, application)]);
  machine.within(at(STARTUP, site), () => serveRoutes(machine, hooks, application));
  return { turns: (stopsInReverse ? byModule.reverse() : byModule).flat(), placed };
}

function makeProviders(machine: Machine, library: Library, hooks: ClassHooks): Providers {
  const { program } = machine;
  const declaring = new Set(hooks.stop.flatMap((name) => program.classesWith(name)));
  const families = [...declaring].map((type) => [type, ...program.subclassesOf(type)] as const);
  const application = applicationOf(machine);
  const { turns, placed } = application
    ? wire(machine, library, hooks, application, new Set(families.flat()))
    : { turns: [], placed: new Set() };
  // A class that others extend is there for them.
  const strays = families.flatMap((family) =>
    family.some((type) => placed.has(type)) ? [] : family.slice(family.length > 1 ? 1 : 0),
  );
  const unplaced = [...new Set(strays)]
    .map((type) => instanceOf(machine, type))
    .filter((self) => self instanceof Thing);
  for (const self of unplaced) start(machine, hooks, self);
  return new Providers(turns, unplaced);
}

/** With `isStandalone`, the code that starts the application is out of sight, so the framework's usual listener stands in. */
export function startProviders(machine: Machine, isStandalone: boolean): void {
  for (const library of CATALOGUE) {
    const { classHooks, packages, name } = library;
    if (!classHooks || !(isStandalone || packages.some((one) => machine.singletons.has(`module:${one}`)))) continue;
    const { unplaced } = machine.singleton(`providers:${name}`, () => makeProviders(machine, library, classHooks));
    if (isStandalone && unplaced.length > 0)
      startSteps(newFrame(machine, library, undefined, []), classHooks.standalone);
  }
}
