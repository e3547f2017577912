/** InversifyJS, releases 6 to 8. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { injectedInstance } from '../../interpreter/evaluate/declared-types.js';
import { awaiting, settledPromise } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, type Outcome } from '../../interpreter/outcome.js';
import {
  ClassValue,
  likely,
  List,
  Native,
  record,
  Thing,
  Unknown,
  type Behaviour,
  type Value,
} from '../../interpreter/values.js';
import { loadSkipped } from '../../shutdown/phases/skipped-calls.js';
import { decoratorOf } from '../../source/classes.js';
import { namespace, natives } from '../builtins/natives.js';
import { callAll, callFactory, Container, storing, writtenToken, type Binding, type Lifetime } from './container.js';

/** Calls the method of an object that has a decorator, if one has. */
function callMarked(machine: Machine, self: Value, decorator: string): Outcome {
  for (
    let type = self instanceof Thing && getProperty(machine, self, 'constructor');
    type instanceof ClassValue;
    type = type.parent
  ) {
    const name = type.node.members.find((member) => decoratorOf(member, decorator))?.name?.getText();
    if (name) return callValue(machine, getProperty(machine, self, name), self, []);
  }
  return undefined;
}

function lifetimeNamed(scope: Value): Lifetime | undefined {
  return likely(scope) === 'Singleton' ? 'singleton' : undefined;
}

/** What `bind()` gives. Each of its calls says more about the one binding. */
class BindingSyntax extends Thing implements Binding {
  recipe: Binding['make'] = () => new Unknown();
  activate: Value;
  dispose: Value;

  constructor(
    readonly container: InversifyContainer,
    readonly token: Value,
    public lifetime: Lifetime,
  ) {
    super();
    const { machine } = container;
    const setting = (change: (args: readonly Value[]) => Partial<BindingSyntax>): Native =>
      storing(({ args }) => {
        for (const [key, value] of Object.entries(change(args)))
          machine.journal.set(this as BindingSyntax, key as 'dispose', value as Value);
        return this;
      });
    const members: Record<string, Native> = {
      to: setting(([type]) => ({ recipe: (asked) => asked.build(type) })),
      toSelf: setting(() => ({ recipe: (asked) => asked.build(token) })),
      toConstantValue: setting(([value]) => ({ recipe: () => loadSkipped(machine, value), lifetime: 'singleton' })),
      toDynamicValue: setting(([make]) => ({ recipe: (asked) => callFactory(machine, make, [asked]) })),
      toFactory: setting(([make]) => ({ recipe: (asked) => callFactory(machine, make, [asked]) })),
      toResolvedValue: setting(([make, tokens]) => ({
        recipe: (asked) =>
          callFactory(
            machine,
            make,
            (tokens instanceof List ? tokens.items : []).map((one) => asked.get(one) ?? new Unknown()),
          ),
      })),
      toService: setting(([other]) => ({ recipe: (asked) => asked.get(loadSkipped(machine, other)) })),
      inSingletonScope: setting(() => ({ lifetime: 'singleton' })),
      inTransientScope: setting(() => ({ lifetime: 'transient' })),
      // Which of several bindings a constraint picks is not worked out.
      when: setting(() => ({ recipe: () => new Unknown() })),
      onActivation: setting(([activate]) => ({ activate })),
      onDeactivation: setting(([dispose]) => ({ dispose })),
    };
    this.inherited = (name) => members[name.replace(/^when\w+/, 'when')] ?? setting(() => ({}));
  }

  readonly make = (asked: Container): Value => {
    const made = this.recipe(asked);
    return this.activate ? callFactory(asked.machine, this.activate, [asked, made]) : made;
  };
}

class InversifyContainer extends Container {
  constructor(
    machine: Machine,
    private readonly usual: Lifetime,
    parent: Container | undefined,
  ) {
    super(machine, parent);
    const get: Behaviour = ({ args }) => this.get(args[0], writtenToken(machine)) ?? new Unknown();
    const getAll: Behaviour = ({ args }) => this.getAll(args[0], writtenToken(machine)) ?? new Unknown();
    const unbind: Behaviour = ({ args }) => this.#unbind(this.bindingsOf(args[0], writtenToken(machine)));
    const unbindAll: Behaviour = () => this.#unbind(this.bindings);
    const load: Behaviour = ({ args }) => this.#load(args);
    const members = natives({
      get,
      getAll,
      getAsync: (call) => settledPromise(machine, get(call)),
      getAllAsync: (call) => settledPromise(machine, getAll(call)),
      resolve: ({ args }) => this.build(args[0]),
      isBound: ({ args }) => this.bindingsOf(args[0], writtenToken(machine)).length > 0,
      createChild: () => new InversifyContainer(machine, usual, this),
      ...{ load, loadSync: load, loadAsync: load },
      ...{ unbind, unbindSync: unbind, unbindAsync: unbind },
      ...{ unbindAll, unbindAllSync: unbindAll, unbindAllAsync: unbindAll },
    });
    for (const [name, member] of members) this.slots.set(name, member);
    // The latest binding of a token is the one that is used, so a second does what a rebinding does.
    const bind = storing(({ args }) => this.#bind(args[0]));
    for (const name of ['bind', 'rebind', 'rebindSync']) this.slots.set(name, bind);
    // It also serves as the context that a dynamic value is given.
    this.slots.set('container', this).set('then', undefined);
    // A module is given `bind` itself up to release 6, and from then an object that has it.
    bind.inherited = (name) => getProperty(machine, this, name);
  }

  override build(given: Value): Value {
    const made = super.build(given);
    callMarked(this.machine, made, 'postConstruct');
    return made;
  }

  /** Its scope is set by options that may be out of sight. One shared object raises no false alarm. */
  protected override unbound(type: ClassValue): Value {
    return injectedInstance(type);
  }

  #bind(token: Value): Value {
    const binding = new BindingSyntax(this, token, this.usual);
    this.add(binding);
    return binding;
  }

  #load(modules: readonly Value[]): Value {
    const { machine } = this;
    const args = ['bind', 'unbind', 'isBound', 'rebind'].map((name) => getProperty(machine, this, name));
    return callAll(
      machine,
      modules.map((module) => () => callValue(machine, getProperty(machine, module, 'load'), undefined, args)),
    );
  }

  /** The objects are deactivated side by side. */
  #unbind(bindings: readonly Binding[]): Value {
    const { machine } = this;
    const kept = [...this.kept].filter(([binding]) => bindings.includes(binding));
    this.remove(bindings);
    const deactivate = (dispose: Value, value: Value): Outcome =>
      bind(dispose && callValue(machine, loadSkipped(machine, dispose), undefined, [value]), (ending) =>
        bind(ending && awaiting(machine, ending), () => callMarked(machine, value, 'preDestroy')),
      );
    return callAll(
      machine,
      kept.map(
        ([{ dispose }, value]) =>
          () =>
            deactivate(dispose, value),
      ),
    );
  }
}

export function inversify(): Thing {
  const module: Behaviour = ({ args }) => record({ load: args[0] });
  const scopes = record({ Singleton: 'Singleton', Transient: 'Transient', Request: 'Request' });
  return namespace(
    {
      Container: ({ machine, args: [options] }) => {
        const parent = getProperty(machine, options, 'parent');
        const usual = lifetimeNamed(getProperty(machine, options, 'defaultScope')) ?? 'transient';
        return new InversifyContainer(machine, usual, parent instanceof Container ? parent : undefined);
      },
      ContainerModule: module,
      AsyncContainerModule: module,
    },
    { BindingScopeEnum: scopes, bindingScopeValues: scopes },
  );
}
