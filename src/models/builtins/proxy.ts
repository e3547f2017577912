// `Proxy`, as far as its `get` trap goes, and the parts of `Reflect` that such a trap uses.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import { getProperty, toKey } from '../../interpreter/evaluate/properties.js';
import { Abrupt } from '../../interpreter/outcome.js';
import { Callable, Closure, Thing, Unknown, type Behaviour } from '../../interpreter/values.js';
import { namespace } from './natives.js';

export const proxy: Behaviour = ({ machine, args: [target, traps] }) => {
  const trap = getProperty(machine, traps, 'get');
  if (!(trap instanceof Closure) || target instanceof Callable || !(traps instanceof Thing) || traps.has('set'))
    return target;
  const thing = new Thing();
  thing.inherited = (name) => {
    if (name === 'then' || name.startsWith('@@')) return getProperty(machine, target, name);
    const value = callValue(machine, trap, traps, [target, name, target]);
    return value instanceof Abrupt ? new Unknown() : value;
  };
  return thing;
};

export function reflectObject(): Thing {
  return namespace({
    get: ({ machine, args }) => getProperty(machine, args[0], toKey(args[1])),
    apply: ({ machine, args }) => callValue(machine, args[0], args[1], itemsOf(machine, args[2])),
  });
}
