// Parts of Node that are easiest described in JavaScript itself, which is then interpreted like the project's code.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { evaluate } from '../../interpreter/evaluate/expressions.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { Scope } from '../../interpreter/scope.js';
import { Lazy, Native, record, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { borrow } from '../../source/site.js';

export interface Script {
  /** The names that it gives. */
  readonly exports: readonly string[];
  /**
   * A function that returns them. It is given `EventEmitter`; `isKnown`, which tells whether all of an object can be seen;
   * and `unseen`, a package that cannot be seen, for what it does not describe.
   */
  readonly text: string;
}

const syntaxOf = memoise(({ text }: Script): TS.Expression => {
  const source = borrow(ts.createSourceFile('/node.js', text, ts.ScriptTarget.Latest, true));
  return (source.statements[0] as TS.ExpressionStatement).expression;
});

const IS_KNOWN = new Native(({ args: [value] }) => value instanceof Thing && !value.isOpen);

export function exportOf(machine: Machine, script: Script, name: string): Value {
  const exports = machine.singleton(`script:${script.exports.join()}`, () => {
    const node = syntaxOf(script);
    const frame = { self: undefined, args: [], callee: undefined, home: undefined };
    const make = evaluate(node, new Scope(machine, node.getSourceFile(), undefined, frame)) as Value;
    const EventEmitter = machine.host.module(machine, 'node:events', '');
    const given = record({ EventEmitter, isKnown: IS_KNOWN, unseen: new Unknown({ isForeign: true }) });
    return callValue(machine, make, undefined, [given]) as Value;
  });
  return getProperty(machine, exports, name);
}

/** Adds a script's names to a module. The script is not read until one is used. */
export function withScript<Module extends Thing | Unknown>(machine: Machine, module: Module, script: Script): Module {
  for (const name of script.exports) module.slots.set(name, new Lazy(() => exportOf(machine, script, name)));
  return module;
}
