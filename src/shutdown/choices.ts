import type { TS } from '../source/compiler.js';

/** A place where an unknown value could have sent the code another way. */
export interface Fork {
  readonly node: TS.Node;
  readonly ways: number;
  readonly taken: number;
}

export type Path = ReadonlyMap<TS.Node, number>;

/** Steers code along one path through its forks, and notes those that it passes. */
export class Choices {
  readonly #forks = new Map<TS.Node, Fork>();

  /** `failingCall` is the number of the outside call that fails, from 0. */
  constructor(
    readonly path: Path = new Map(),
    readonly failingCall?: number,
  ) {}

  get forks(): readonly Fork[] {
    return [...this.#forks.values()];
  }

  /** Takes the usual way, unless the path says otherwise. */
  pick(node: TS.Node, ways: number, usual: number): number {
    const taken = this.path.get(node) ?? usual;
    if (!this.#forks.has(node)) this.#forks.set(node, { node, ways, taken });
    return taken;
  }

  /** The paths that leave this one at a fork. */
  turningsAt({ node, ways, taken }: Fork): Path[] {
    const others = Array.from({ length: ways }, (_, way) => way).filter((way) => way !== taken);
    return others.map((way) => new Map([...this.path, [node, way]]));
  }
}
