import type { Journal } from '../interpreter/journal.js';
import type { PromiseObject, Value } from '../interpreter/values.js';
import type { TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import type { Alternative } from './configurations.js';

/** What the shutdown was the first to need of start-up. */
export interface LateNeeds {
  /** By file, its top-level names. */
  readonly names: Map<string, Set<string>>;
  /** The results of calls that start-up skipped. */
  readonly results: Set<Value>;
}

/** How far start-up has got. */
export class Startup {
  /** The promises that it has to get past. Some of them only unseen code could settle. */
  readonly awaits: readonly PromiseObject[] = [];
  readonly lateNeeds: Readonly<LateNeeds> = { names: new Map(), results: new Set() };
  /** The ways that it did not go, by what each assumes. */
  readonly alternatives = new Map<string, Alternative>();
  #hasWaited = false;
  #isExposed: boolean | undefined;
  /** The conditions that its configuration has decided. */
  readonly assumed = new Set<TS.Node>();
  #isOver = false;
  #isWhole = false;
  #timer: Site | undefined;
  #subcommand: string | undefined;
  #guesses = 0;
  readonly #repeats = new Map<TS.Node, number>();

  constructor(private readonly journal: Journal) {}

  /** From then on, what is still run of it is what the shutdown needs. */
  get isOver(): boolean {
    return this.#isOver;
  }

  /** Whether both a wait and a handler came before its first intake, so that a signal may find nothing to stop. */
  get isExposed(): boolean {
    return this.#isExposed ?? false;
  }

  /** Its timer that is firing. */
  get timer(): Site | undefined {
    return this.#timer;
  }

  /** The subcommand that it runs. */
  get subcommand(): string | undefined {
    return this.#subcommand;
  }

  /** How many conditions have been decided with nothing to go on. */
  get guesses(): number {
    return this.#guesses;
  }

  /** Whether it was followed from the program's real entry to its end. */
  get isWhole(): boolean {
    return this.#isWhole;
  }

  finish(isWhole: boolean): void {
    this.#isOver = true;
    this.#isWhole = isWhole;
  }

  noteAlternative(alternative: Alternative): void {
    this.alternatives.set(`${alternative.subject}${alternative.isNot ? '!' : ''}=${alternative.value}`, alternative);
  }

  noteStep(): void {
    this.#hasWaited = true;
  }

  noteIntake(isHandled: boolean): void {
    this.#isExposed ??= this.#hasWaited && isHandled;
  }

  noteSubcommand(name: string): void {
    this.#subcommand = name;
  }

  noteAssumed(test: TS.Node): void {
    this.assumed.add(test);
  }

  noteGuess(): void {
    this.#guesses++;
  }

  noteAwait(promise: PromiseObject): void {
    this.journal.append(this as Startup, 'awaits', promise);
  }

  fireTimer(site: Site | undefined, fire: () => void): void {
    this.#timer = site;
    fire();
    this.#timer = undefined;
  }

  /** Counts one more run of a function or call outside any job. Returns the count. */
  countRepeat(node: TS.Node): number {
    const count = (this.#repeats.get(node) ?? 0) + 1;
    this.journal.put(this.#repeats, node, count);
    return count;
  }

  noteNameNeeded(file: string, name: string): void {
    const { names } = this.lateNeeds;
    names.set(file, (names.get(file) ?? new Set<string>()).add(name));
  }

  noteResultNeeded(result: Value): void {
    this.lateNeeds.results.add(result);
  }

  forgetLateNeeds(): void {
    this.lateNeeds.names.clear();
    this.lateNeeds.results.clear();
  }
}
