/**
 * Looks for a suggestion that passes the gate. One edit often lays another fault bare, as a new wait does that has no bound.
 * So an edit is judged together with those that the faults which it brings call for.
 */
import { firstOf } from '../../../rules/fixes/editing/proposal.js';
import path from 'node:path';
import { RULES } from '../../../rules/index.js';
import {
  type DeploymentFault,
  type Fault,
  type Rule,
  type Proposal,
  textOf,
  type Workspace,
} from '../../../rules/rule.js';
import type { Line } from '../../source/place.js';
import { labelOf, placeOf } from '../../source/site.js';
import type { Analysis, Tried } from '../report.js';
import { type Origin, type Surroundings, filesOf, type Judge, Bench } from './bench.js';
import { surplus, worsening, faultOfNewStop } from './comparison.js';
import { type Overlay, filesIn, editedBy } from './overlay.js';

/** Rehearsals for one finding. */
const MAX_REHEARSALS = 12;
/** The rehearsal of programs that take more evaluation steps counts as several. */
const USUAL_STEPS = 100_000;
const MAX_WEIGHT = 3;
/** Edits that one cure may be made of. */
const MAX_EDITS = 6;

/** A finding, as the gate needs it. */
export interface Target {
  readonly rule: Rule;
  readonly fault: Fault | DeploymentFault;
  readonly origin: Origin;
  readonly proposals: (files: Workspace) => Iterable<Proposal>;
}

interface Found extends Omit<Target, 'origin'> {
  readonly services: Set<string>;
}

function lineOf(fault: Target['fault']): Line {
  return 'at' in fault ? fault.at : placeOf(fault.site.node);
}

/** Names a finding by its code, as an edit moves its line. */
function nameOf({ rule, fault }: Pick<Target, 'rule' | 'fault'>): string {
  return `${rule.name}:${lineOf(fault).file}:${fault.site ? labelOf(fault.site.node) : ''}`;
}

/** What the rules that are on report, once for each place. */
function foundIn({ shutdowns, services }: Analysis, { isOn, optionsFor }: Surroundings): Found[] {
  const found = new Map<string, Found>();
  function add(service: string, one: Omit<Found, 'services'>): void {
    const { file, line } = lineOf(one.fault);
    const key = `${one.rule.name}:${file}:${line}`;
    if (isOn(one.rule, file) && !found.has(key)) found.set(key, { ...one, services: new Set() });
    found.get(key)?.services.add(service);
  }
  for (const rule of RULES) {
    for (const { service, shutdown } of shutdowns)
      for (const fault of rule.inShutdown?.(shutdown, optionsFor(rule, filesOf(shutdown.runs)[0] ?? '')) ?? [])
        add(service, { rule, fault, proposals: (files) => rule.remedy?.inShutdown(fault, shutdown, files) ?? [] });
    for (const { id, service } of services())
      for (const fault of rule.inService?.(service) ?? [])
        add(id, { rule, fault, proposals: (files) => rule.remedy?.inService(fault, service, files) ?? [] });
  }
  return [...found.values()];
}

/** All that some findings say. An edit that leaves it as it was has done nothing that a further one could build on. */
function gistOf(all: readonly Found[]): string {
  return JSON.stringify(all.map((one) => [nameOf(one), one.fault.messageId, one.fault.data, [...one.services]]).sort());
}

/** All but the rules' own findings, which are counted apart. */
const harmIn: Judge = ({ before, after, pairs, added, removed }) => {
  const unread = ({ gaps }: Analysis): string[] => gaps.flatMap(({ unchecked, reason }) => (unchecked ? reason : []));
  const [gap] = surplus(unread(after), unread(before));
  if (gap) return `there is a new gap (${gap})`;
  const deployed = ({ services }: Analysis): number => services().filter(({ service }) => service.deployment).length;
  if (deployed(after) < deployed(before)) return 'a deployment no longer starts its program';
  if (removed.length > added.length) return 'a handler is no longer reached';
  return firstOf(pairs, (pair) => worsening(pair.before, pair.after)) ?? firstOf(added, faultOfNewStop);
};

/** What an edit does, and where. Services that share a fault may each need the same edit in a file of their own. */
interface Effect {
  readonly text: string;
  readonly file: string;
}

/** The edits so far, and the gist of the findings after each. */
interface Progress {
  readonly texts: Overlay;
  readonly effects: readonly Effect[];
  readonly gists: readonly string[];
}

class Search {
  #rehearsals = 0;
  readonly #seen = new Set<string>();
  objection: string | undefined;

  constructor(
    private readonly around: Surroundings,
    private readonly target: Target,
  ) {}

  get isExhausted(): boolean {
    return this.#rehearsals >= MAX_REHEARSALS;
  }

  from(
    { rule, proposals }: Pick<Target, 'rule' | 'proposals'>,
    { texts, effects, gists }: Progress,
  ): Tried | undefined {
    const { repository } = this.around;
    for (const proposal of proposals(filesIn(repository, texts))) {
      const effect = { text: textOf(rule, proposal), file: proposal.fix.file };
      const edited = editedBy(proposal, repository, texts);
      const key = JSON.stringify([...edited]);
      const isMade = effects.some(({ text, file }) => text === effect.text && file === effect.file);
      if (isMade || this.#seen.has(key)) continue;
      if (this.isExhausted) return undefined;
      this.#seen.add(key);
      const tried = this.#rehearse({ texts: edited, effects: [...effects, effect], gists });
      if (tried) return tried;
    }
    return undefined;
  }

  #rehearse({ texts, effects, gists }: Progress): Tried | undefined {
    const bench = new Bench(this.around, this.target.origin, texts);
    const main = bench.compare();
    const steps = main.pairs.reduce((sum, { after }) => sum + after.runs.steps, 0);
    this.#rehearsals += Math.min(Math.max(1, steps / USUAL_STEPS), MAX_WEIGHT);
    const [old, fresh] = [foundIn(main.before, this.around), foundIn(main.after, this.around)];
    const left = this.#leftOf(old, fresh);
    const [first] = left;
    if (first) {
      const gist = gistOf(fresh);
      const mayGoOn = effects.length < MAX_EDITS && ![gistOf(old), ...gists].includes(gist);
      const progress = { texts, effects, gists: [...gists, gist] };
      const further = mayGoOn ? firstOf(left, (found) => this.from(found, progress)) : undefined;
      const { file, line } = lineOf(first.fault);
      this.objection ??=
        first.rule === this.target.rule
          ? 'the fault stays'
          : `${first.rule.name} reports ${path.basename(file)}:${line}`;
      return further;
    }
    const objection = harmIn(main) ?? bench.underOtherSignals(main, harmIn);
    this.objection ??= objection;
    return objection === undefined ? { texts, effects: [...new Set(effects.map(({ text }) => text))] } : undefined;
  }

  /**
   * The findings that must go yet. No service may have more of any rule's than it had. The target itself must be gone, and
   * not merely moved, so its services must have one fewer of its rule's.
   */
  #leftOf(old: readonly Found[], fresh: readonly Found[]): Found[] {
    const isTarget = (one: Found): boolean => nameOf(one) === nameOf(this.target);
    const twins = old.filter(isTarget);
    const own = twins.find(({ fault }) => lineOf(fault).line === lineOf(this.target.fault).line);
    if (!own) throw new Error('its finding was not made again');
    const countIn = (all: readonly Found[], rule: Rule, service: string): number =>
      all.filter((one) => one !== own && one.rule === rule && one.services.has(service)).length;
    const isOver = ({ rule, services }: Found): boolean =>
      [...services].some((service) => countIn(fresh, rule, service) > countIn(old, rule, service));
    const stays = fresh.filter(isTarget).length >= twins.length;
    // A bound has to fit the other edits, and what was there before is seldom what is too many.
    const isOld = (one: Found): number => Number(!isTarget(one) && old.some((other) => nameOf(other) === nameOf(one)));
    const isBound = ({ rule }: Found): number => Number(rule.name === 'require-drain-timeout');
    return fresh
      .filter((one) => isOver(one) || (stays && isTarget(one)))
      .sort((one, other) => isOld(one) - isOld(other) || isBound(one) - isBound(other));
  }
}

export function trySuggestions(around: Surroundings, target: Target): Tried {
  const search = new Search(around, target);
  return (
    search.from(target, { texts: new Map(), effects: [], gists: [] }) ?? {
      objection: search.objection ?? 'there is no edit',
      isFinal: search.isExhausted,
    }
  );
}
