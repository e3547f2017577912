/** awilix, as of release 14. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { construct, constructorOf } from '../../interpreter/evaluate/classes.js';
import { awaiting, startAsync } from '../../interpreter/evaluate/promises.js';
import { getProperty, hasProperty, ownKeys } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, bind, each, type Outcome } from '../../interpreter/outcome.js';
import { ClassValue, Closure, likely, Native, record, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { loadSkipped } from '../../shutdown/phases/skipped-calls.js';
import { furnish, namespace } from '../builtins/natives.js';
import { callAll, callFactory, Container, storing, type Lifetime } from './container.js';

type Options = Readonly<Partial<Record<(typeof OPTIONS)[number], Value>>>;
type Recipe = (container: AwilixContainer, options: Options) => Value;

const OPTIONS = ['lifetime', 'injectionMode', 'dispose', 'injector'] as const;
const LIFETIMES: Readonly<Record<string, Lifetime>> = { SINGLETON: 'singleton', SCOPED: 'scoped' };

function optionsIn(machine: Machine, given: Value): Options {
  const written = OPTIONS.filter((name) => hasProperty(machine, given, name));
  return Object.fromEntries(written.map((name) => [name, likely(getProperty(machine, given, name))]));
}

/** What `asClass` and the like give. Each of its calls gives a changed copy. */
class Resolver extends Thing {
  constructor(
    readonly recipe: Recipe,
    readonly options: Options = {},
  ) {
    super();
    const changed = (options: Options): Resolver => new Resolver(recipe, { ...this.options, ...options });
    furnish(this, {
      singleton: () => changed({ lifetime: 'SINGLETON' }),
      scoped: () => changed({ lifetime: 'SCOPED' }),
      transient: () => changed({ lifetime: 'TRANSIENT' }),
      classic: () => changed({ injectionMode: 'CLASSIC' }),
      proxy: () => changed({ injectionMode: 'PROXY' }),
      setLifetime: ({ args }) => changed({ lifetime: likely(args[0]) }),
      setInjectionMode: ({ args }) => changed({ injectionMode: likely(args[0]) }),
      disposer: ({ args }) => changed({ dispose: args[0] }),
      inject: ({ args }) => changed({ injector: args[0] }),
    });
  }
}

function parametersOf(target: Value): string[] {
  if (target instanceof Closure) return target.node.parameters.map(({ name }) => name.getText());
  if (!(target instanceof ClassValue)) return [];
  return constructorOf(target.node)?.parameters.map(({ name }) => name.getText()) ?? parametersOf(target.parent);
}

function building(given: Value, isClass: boolean): Recipe {
  return (container, { injectionMode = container.injectionMode, injector }) => {
    const { machine } = container;
    const target = loadSkipped(machine, given);
    const cradle = container.cradle(injector && callFactory(machine, injector, [container]));
    const args =
      injectionMode === 'CLASSIC' ? parametersOf(target).map((name) => getProperty(machine, cradle, name)) : [cradle];
    const made = isClass ? construct(machine, target, args) : callFactory(machine, target, args);
    return made instanceof Abrupt ? new Unknown() : made;
  };
}

class AwilixContainer extends Container {
  constructor(
    machine: Machine,
    readonly injectionMode: Value,
    parent?: AwilixContainer,
  ) {
    super(machine, parent);
    this.slots
      .set('cradle', this.cradle(undefined))
      .set('then', undefined)
      .set('register', new Native(({ args }) => this.#register(args)))
      .set('resolve', new Native(({ args }) => this.#resolve(args[0])))
      .set('hasRegistration', new Native(({ args }) => this.bindingsOf(args[0]).length > 0 || new Unknown()))
      .set('createScope', new Native(() => new AwilixContainer(machine, injectionMode, this)))
      .set('build', new Native(({ args }) => this.#build(args[0])))
      .set('dispose', new Native(({ args }) => this.#dispose(args[0])));
  }

  /** Reading a name from it resolves that name. */
  cradle(locals: Value): Thing {
    const inherited = (name: string): Value => {
      if (name === 'then' || name.startsWith('@@')) return undefined;
      return hasProperty(this.machine, locals, name) ? getProperty(this.machine, locals, name) : this.#resolve(name);
    };
    return Object.assign(new Thing(), { inherited });
  }

  /** A name that nothing is seen to register may come from `loadModules`. */
  #resolve(name: Value): Value {
    return this.bindingsOf(name).length > 0 ? this.get(name) : new Unknown();
  }

  #build(target: Value): Value {
    const { recipe, options } =
      target instanceof Resolver ? target : new Resolver(building(target, target instanceof ClassValue));
    return recipe(this, options);
  }

  #register([first, second]: readonly Value[]): Value {
    const { machine } = this;
    const table = loadSkipped(machine, first);
    const entries =
      table instanceof Thing ? ownKeys(table).map((key) => [key, getProperty(machine, table, key)]) : [[table, second]];
    for (const [token, given] of entries) {
      const resolver = loadSkipped(machine, given);
      const { recipe, options } = resolver instanceof Resolver ? resolver : new Resolver(() => new Unknown());
      const lifetime = LIFETIMES[String(options.lifetime)] ?? 'transient';
      this.add({
        token,
        lifetime,
        dispose: options.dispose,
        make: (asked) => recipe(asked as AwilixContainer, options),
      });
    }
    return this;
  }

  /** The disposers run side by side or, if asked, one at a time with the latest first. */
  #dispose(options: Value): Value {
    const { machine } = this;
    const kept = [...this.kept].filter(([{ dispose }]) => dispose);
    for (const [binding] of kept) machine.journal.remove(this.kept, binding);
    const calls = kept.map(
      ([{ dispose }, value]) =>
        (): Outcome =>
          callValue(machine, dispose, undefined, [value]),
    );
    if (likely(getProperty(machine, options, 'mode')) !== 'SERIAL') return callAll(machine, calls);
    return startAsync(machine, () =>
      each(calls.reverse(), (call) => bind(call(), (result) => awaiting(machine, result))),
    );
  }
}

function constants(...names: string[]): Thing {
  return record(Object.fromEntries(names.map((name) => [name, name])));
}

export function awilix(): Thing {
  const resolver = (isClass: boolean): Native =>
    storing(({ machine, args }) => new Resolver(building(args[0], isClass), optionsIn(machine, args[1])));
  return namespace(
    {
      createContainer: ({ machine, args }) => new AwilixContainer(machine, optionsIn(machine, args[0]).injectionMode),
      aliasTo: ({ args }) => new Resolver((container) => container.get(args[0]) ?? new Unknown()),
    },
    {
      asClass: resolver(true),
      asFunction: resolver(false),
      asValue: storing(({ machine, args }) => new Resolver(() => loadSkipped(machine, args[0]))),
      Lifetime: constants('SINGLETON', 'SCOPED', 'TRANSIENT'),
      InjectionMode: constants('PROXY', 'CLASSIC'),
      DisposalMode: constants('SERIAL', 'CONCURRENT'),
    },
  );
}
