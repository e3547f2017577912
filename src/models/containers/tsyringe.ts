/** tsyringe, as of release 4. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { getProperty, hasProperty } from '../../interpreter/evaluate/properties.js';
import { valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import {
  ClassValue,
  Closure,
  likely,
  List,
  Native,
  record,
  Thing,
  Unknown,
  type Value,
} from '../../interpreter/values.js';
import { loadSkipped } from '../../shutdown/phases/skipped-calls.js';
import { decoratorOf } from '../../source/classes.js';
import { namespace } from '../builtins/natives.js';
import { callAll, callFactory, Container, storing, writtenToken, type Binding, type Lifetime } from './container.js';

const LIFECYCLES = { Transient: 0, Singleton: 1, ResolutionScoped: 2, ContainerScoped: 3 };
const LIFETIMES: readonly Lifetime[] = ['transient', 'singleton', 'transient', 'scoped'];

class TsyringeContainer extends Container {
  /** The objects that it has built and that have a `dispose()`. */
  readonly disposables: readonly Value[] = [];

  constructor(machine: Machine, parent?: TsyringeContainer) {
    super(machine, parent);
    const registering = (register: (args: readonly Value[]) => void): Native =>
      storing(({ args }) => (register(args), this));
    const asking = (ask: (token: Value) => Value): Native => new Native(({ args }) => ask(args[0]) ?? new Unknown());
    this.slots
      .set('then', undefined)
      .set(
        'register',
        registering(([token, provider, options]) => this.#register(token, provider, options)),
      )
      .set(
        'registerInstance',
        registering(([token, useValue]) => this.#register(token, record({ useValue }))),
      )
      .set(
        'registerType',
        registering(([token, type]) => this.#register(token, type)),
      )
      .set(
        'registerSingleton',
        registering(([token, type = token]) =>
          this.#register(token, type, record({ lifecycle: LIFECYCLES.Singleton })),
        ),
      )
      .set(
        'resolve',
        asking((token) => this.get(token, writtenToken(machine))),
      )
      .set(
        'resolveAll',
        asking((token) => this.getAll(token, writtenToken(machine))),
      )
      .set(
        'isRegistered',
        asking((token) => this.bindingsOf(token, writtenToken(machine)).length > 0),
      )
      .set('createChildContainer', new Native(() => new TsyringeContainer(machine, this)))
      .set('dispose', new Native(() => this.#dispose()));
  }

  override build(given: Value): Value {
    const { machine } = this;
    const made = super.build(given);
    const dispose = hasProperty(machine, made, 'dispose') && getProperty(machine, made, 'dispose');
    if (dispose instanceof Closure && dispose.node.parameters.length === 0)
      machine.journal.append(this as TsyringeContainer, 'disposables', made);
    return made;
  }

  /** Decorators register a class as its file loads. They are not run, so they are read when the class is asked for. */
  protected override unbound(type: ClassValue): Value {
    const { machine } = this;
    const root = this.#root();
    const [listed] = decoratorOf(type.node, 'registry')?.arguments ?? [];
    const entries = listed && valueNow(listed, type.scope);
    for (const entry of entries instanceof List ? entries.items : [])
      root.#register(getProperty(machine, entry, 'token'), entry, getProperty(machine, entry, 'options'));
    const [scope] = decoratorOf(type.node, 'scoped')?.arguments ?? [];
    const lifecycle = decoratorOf(type.node, 'singleton') ? LIFECYCLES.Singleton : scope && valueNow(scope, type.scope);
    root.#register(type, type, record({ lifecycle }));
    return this.get(type);
  }

  #root(): TsyringeContainer {
    return this.parent instanceof TsyringeContainer ? this.parent.#root() : this;
  }

  #register(token: Value, provider: Value, options?: Value): void {
    const lifetime = LIFETIMES[Number(likely(getProperty(this.machine, options, 'lifecycle')))] ?? 'transient';
    const make: Binding['make'] = (asked) => this.#provide(asked, loadSkipped(this.machine, provider));
    this.add({ token, lifetime, make });
  }

  #provide(asked: Container, provider: Value): Value {
    const { machine } = this;
    if (typeof provider === 'string') return asked.get(provider);
    const field = (name: string): Value => hasProperty(machine, provider, name) && getProperty(machine, provider, name);
    if (field('useFactory')) return callFactory(machine, field('useFactory'), [asked]);
    if (field('useToken')) return asked.get(field('useToken'));
    return hasProperty(machine, provider, 'useValue')
      ? loadSkipped(machine, field('useValue'))
      : asked.build(field('useClass') || provider);
  }

  #dispose(): Value {
    const { machine } = this;
    return callAll(
      machine,
      this.disposables.map((self) => () => callValue(machine, getProperty(machine, self, 'dispose'), self, [])),
    );
  }
}

function caching(factory: Value): Native {
  const { slots } = new Thing();
  return new Native(({ machine, args }) => {
    if (!slots.has('made')) machine.journal.put(slots, 'made', callFactory(machine, factory, args));
    return slots.get('made') as Value;
  });
}

export function tsyringe(machine: Machine): Thing {
  return namespace(
    {
      instanceCachingFactory: ({ args }) => caching(args[0]),
      instancePerContainerCachingFactory: ({ args }) => caching(args[0]),
    },
    { container: new TsyringeContainer(machine), Lifecycle: record(LIFECYCLES) },
  );
}
