import type { TS } from '../source/compiler.js';
import type { Gap } from '../source/place.js';
import { packageAround } from '../source/parse.js';
import { calleeOf, ownNodeOf, placeOf, type Site } from '../source/site.js';
import { Allowance } from './allowance.js';
import { CallStack } from './call-stack.js';
import type { Context, Notes } from './context.js';
import { EventLoop } from './event-loop.js';
import { Journal } from './journal.js';
import type { Program } from './program.js';
import type { Module } from './scope.js';
import type { Driver, Host, Notice, Observer, Phase } from './seam.js';
import type { ClassValue, Value } from './values.js';

/** The state of one interpreted process. Whatever may have to be undone is changed through the journal. */
export class Machine {
  readonly journal = new Journal();
  readonly modules = new Map<string, Module>();
  /** Globals, packages and other things of which a process has one. */
  readonly singletons = new Map<string | ClassValue, Value>();
  readonly gaps = new Map<string, Gap>();
  readonly stack: CallStack;
  readonly allowance: Allowance;
  readonly eventLoop = new EventLoop(this);
  readonly host: Host;
  readonly observer: Observer;

  constructor(
    readonly program: Program,
    private readonly driver: Driver,
  ) {
    this.host = driver.host;
    this.observer = driver.observer;
    this.stack = new CallStack(driver.start);
    this.allowance = new Allowance(this.stack);
  }

  get context(): Context {
    return this.stack.context;
  }

  get notes(): Notes {
    return this.stack.context.notes;
  }

  get phase(): Phase {
    return this.driver.phaseOf(this.stack.context.notes);
  }

  get site(): Site {
    return this.context.site ?? { node: (this.modules.values().next().value as Module).source, caller: undefined };
  }

  step(): void {
    this.allowance.step();
  }

  within<Result>(context: Context, act: () => Result): Result {
    return this.stack.within(context, act);
  }

  singleton<Made extends Value>(key: string | ClassValue, make: () => Made): Made {
    if (!this.singletons.has(key)) this.journal.put(this.singletons, key, make());
    return this.singletons.get(key) as Made;
  }

  tell(notice: Notice): void {
    this.observer.saw(this, notice);
  }

  /** A node itself or, for one in an installed package, the project's code that has led there. */
  ownNodeFor(node: TS.Node): TS.Node {
    if (!packageAround(node)) return node;
    const { program, modules } = this;
    return (
      ownNodeOf(this.context.site) ??
      program.importOf(node.getSourceFile()) ??
      modules.get(program.entry)?.source ??
      node
    );
  }

  gap(node: TS.Node, reason: string, setting?: string): void {
    const { file, line } = placeOf(this.ownNodeFor(node));
    this.addGap({ file, line, reason, ...(setting && { setting, callee: calleeOf(node) }) });
  }

  addGap(gap: Gap): void {
    this.gaps.set(`${gap.file}:${gap.line}:${gap.reason}`, gap);
  }
}
