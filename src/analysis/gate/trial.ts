/**
 * Looks for a suggestion that passes the gate. One edit often lays another fault bare, as a new wait does that has no bound.
 * So an edit is judged together with those that the faults which it brings call for.
 */
import { firstOf } from '../../../rules/fixes/editing/proposal.js';
import path from 'node:path';
import { RULES } from '../../../rules/index.js';
import { type Rule, type Proposal, textOf, type Workspace } from '../../../rules/rule.js';
import type { Line } from '../../source/place.js';
import { placeOf } from '../../source/site.js';
import type { Analysis, Tried } from '../report.js';
import { type Origin, type Surroundings, filesOf, type Judge, Bench, type Comparison } from './bench.js';
import { surplus, worsening, faultOfNewStop } from './comparison.js';
import { type Overlay, filesIn, editedBy } from './overlay.js';

/** Rehearsals for one finding. */
const MAX_REHEARSALS = 14;
/** Edits that one cure may be made of. */
const MAX_EDITS = 6;

/** A finding, as the gate needs it. */
export interface Target {
  readonly rule: Rule;
  readonly origin: Origin;
  readonly proposals: (files: Workspace) => Iterable<Proposal>;
}

interface Found extends Pick<Target, 'rule' | 'proposals'> {
  readonly where: string;
}

/** What the rules that are on report, once for each place. */
function foundIn({ shutdowns, services }: Analysis, { isOn, optionsFor }: Surroundings): Found[] {
  const found = new Map<string, Found>();
  function add(rule: Rule, { file, line }: Line, proposals: Found['proposals']): void {
    const key = `${rule.name}:${file}:${line}`;
    if (isOn(rule, file) && !found.has(key))
      found.set(key, { rule, proposals, where: `${path.basename(file)}:${line}` });
  }
  for (const rule of RULES) {
    for (const { shutdown } of shutdowns)
      for (const fault of rule.inShutdown?.(shutdown, optionsFor(rule, filesOf(shutdown.runs)[0] ?? '')) ?? [])
        add(rule, placeOf(fault.site.node), (files) => rule.remedy?.inShutdown(fault, shutdown, files) ?? []);
    for (const { service } of services())
      for (const fault of rule.inService?.(service) ?? [])
        add(rule, fault.at, (files) => rule.remedy?.inService(fault, service, files) ?? []);
  }
  return [...found.values()];
}

/** All but the rules' own findings, which are counted apart. */
const harmIn: Judge = ({ before, after, pairs, added, removed }) => {
  const unread = ({ gaps }: Analysis): string[] => gaps.flatMap(({ unchecked, reason }) => (unchecked ? reason : []));
  const [gap] = surplus(unread(after), unread(before));
  if (gap) return `there is a new gap (${gap})`;
  if (removed.length > added.length) return 'a handler is no longer reached';
  return firstOf(pairs, (pair) => worsening(pair.before, pair.after)) ?? firstOf(added, faultOfNewStop);
};

class Search {
  #rehearsals = 0;
  objection: string | undefined;

  constructor(
    private readonly around: Surroundings,
    private readonly target: Target,
  ) {}

  from(
    { rule, proposals }: Pick<Target, 'rule' | 'proposals'>,
    texts: Overlay,
    effects: readonly string[],
  ): Tried | undefined {
    const { repository } = this.around;
    for (const proposal of proposals(filesIn(repository, texts))) {
      const effect = textOf(rule, proposal);
      if (effects.includes(effect)) continue;
      if (this.#rehearsals++ >= MAX_REHEARSALS) return undefined;
      const tried = this.#rehearse(editedBy(proposal, repository, texts), [...effects, effect]);
      if (tried) return tried;
    }
    return undefined;
  }

  #rehearse(texts: Overlay, effects: readonly string[]): Tried | undefined {
    const bench = new Bench(this.around, this.target.origin, texts);
    const main = bench.compare();
    const left = this.#leftIn(main);
    const [first] = left;
    if (first) {
      const further =
        effects.length < MAX_EDITS ? firstOf(left, (found) => this.from(found, texts, effects)) : undefined;
      this.objection ??=
        first.rule === this.target.rule ? 'the fault stays' : `${first.rule.name} reports ${first.where}`;
      return further;
    }
    const objection = harmIn(main) ?? bench.underOtherSignals(main, harmIn);
    this.objection ??= objection;
    return objection === undefined ? { texts, effects } : undefined;
  }

  /** The findings of each rule that reports more than it should: no more than before, and the target's own one fewer. */
  #leftIn({ before, after }: Comparison): Found[] {
    const [old, fresh] = [foundIn(before, this.around), foundIn(after, this.around)];
    const countIn = (all: readonly Found[], rule: Rule): number => all.filter((one) => one.rule === rule).length;
    const isOver = ({ rule }: Found): boolean =>
      countIn(fresh, rule) > countIn(old, rule) - (rule === this.target.rule ? 1 : 0);
    // A finding in another program, or one that has not moved, was most likely there before.
    const isOld = ({ rule, where }: Found): number =>
      Number(old.some((one) => one.rule === rule && one.where === where));
    const isBound = ({ rule }: Found): number => Number(rule.name === 'require-drain-timeout');
    return fresh.filter(isOver).sort((one, other) => isOld(one) - isOld(other) || isBound(one) - isBound(other));
  }
}

export function trySuggestions(around: Surroundings, target: Target): Tried {
  const search = new Search(around, target);
  return search.from(target, new Map(), []) ?? { objection: search.objection ?? 'there is no edit' };
}
