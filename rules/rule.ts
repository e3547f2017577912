import path from 'node:path';
import type { Deployment } from '../src/deployments/index.js';
import type { Severity } from '../src/settings/schema.js';
import type { Preset, Settings } from '../src/settings/settings.js';
import type { Fix } from '../src/source/edit.js';
import type { Line } from '../src/source/place.js';
import { labelOf, type Site } from '../src/source/site.js';
import type { Deadline } from '../src/timeline/bounds.js';
import type { Shutdown } from '../src/timeline/shutdown.js';
import type { Event, Handler, Intake, Timer, Wait } from '../src/timeline/timeline.js';
import type { TS } from '../src/source/compiler.js';

export type Options = Readonly<Record<string, boolean>>;

export interface Message {
  readonly messageId: string;
  readonly data: Readonly<Record<string, string>>;
}

/** What a rule found, with as much of its evidence as a remedy may need. */
export interface Fault extends Message {
  readonly site: Site;
  readonly wait?: Wait;
  readonly event?: Event;
  readonly deadline?: Deadline;
  readonly intake?: Intake;
  readonly timer?: Timer;
  /** The handler has the same fault elsewhere too, so an edit here would only move the report. */
  readonly hasOthers?: boolean;
  /** The other handlers of the process that this one report stands for. */
  readonly sharedWith?: readonly Handler[];
}

/** One report for a handler's faults. `causeOf` gives the code that an edit would have to change. */
export function firstFault(faults: readonly Fault[], causeOf = ({ site }: Fault): unknown => site.node): Fault[] {
  const [first] = faults;
  return first ? [{ ...first, hasOthers: faults.some((other) => causeOf(other) !== causeOf(first)) }] : [];
}

export interface DeploymentFault extends Message {
  readonly at: Line;
  /** The code at that line, with the calls that led to it. */
  readonly site?: Site;
}

/** A program that a platform stops, as one of its deployments runs it. */
export interface Service {
  readonly entry: string;
  readonly settings: Settings;
  /** The calls that register its handlers, for any signal. */
  readonly registrations: readonly TS.Node[];
  /** Undefined where the repository shows none. */
  readonly deployment: Deployment | undefined;
  /** The signal that it is sent. Undefined where the platform's choice is not known. */
  readonly signal: string | undefined;
  /** What is assumed of its own settings, as a clause. */
  readonly condition: string | undefined;
  readonly intakes: readonly Intake[];
  /** The signals that it listens for, itself or through a library. */
  readonly signals: ReadonlySet<string>;
  /** The registration of a handler for another stop signal, which has something to wait for. */
  readonly idleHandler: Site | undefined;
  /** What may listen for its signal out of sight, as a clause. */
  readonly unseenListener: string | undefined;
  /** The workers of its cluster listen for its signal, but the primary does not. */
  readonly onlyWorkersListen: boolean;
  /** A second signal ends it during its drain. */
  readonly diesOfSecondSignal: boolean;
  /** It has framework hooks that no signal runs. */
  readonly hasIdleHooks: boolean;
}

/** A rule's question. Messages have `{{name}}` slots for a fault's data. */
export interface Check {
  readonly name: string;
  readonly description: string;
  readonly preset: Preset;
  /** In `recommended` it is a warning. */
  readonly isWarning?: boolean;
  /** It reports in deployment files, which ESLint does not lint. */
  readonly auditOnly?: boolean;
  readonly messages: Readonly<Record<string, string>>;
  readonly options?: Readonly<Record<string, { readonly description: string; readonly default: boolean }>>;
  readonly inShutdown?: (shutdown: Shutdown, options: Options) => Fault[];
  readonly inService?: (service: Service) => DeploymentFault[];
}

/** An edit, with the message that offers it as a suggestion. */
export interface Proposal extends Message {
  readonly fix: Fix;
  /** The changes to other files that go with it. A file that does not exist is made. */
  readonly also: readonly Fix[];
  /** It may be only a part of the cure, or a guess among several, so it is not made without a rehearsal. */
  readonly isTentative: boolean;
  /** Nothing that a rehearsal cannot show speaks against it. It is then a fix, if it also passes the gate. */
  readonly mayBeFix: boolean;
  /** The time limit that it writes. */
  readonly limitMs: number | undefined;
}

/** What an edit may need to know of the repository. */
export interface Workspace {
  /** Undefined for a file that does not exist. */
  textOf(file: string): string | undefined;
  /** False for an installed package's file, and for any other that is not the repository's to change. */
  isOwn(file: string): boolean;
  /** The package.json that a file belongs to. */
  packageOf(file: string): string | undefined;
}

/** One way to put a rule's faults right. */
export interface Remedy {
  /** It may set `mayBeFix`. */
  readonly fixable?: boolean;
  /** One edit of its cures all of a handler's faults of the kind. */
  readonly isForAll?: boolean;
  /** The messages of its suggestions. Each says what the edit changes in behaviour. */
  readonly messages: Readonly<Record<string, string>>;
  readonly propose?: (fault: Fault, shutdown: Shutdown, files: Workspace) => Proposals;
  readonly proposeForService?: (fault: DeploymentFault, service: Service, files: Workspace) => Proposals;
}

/** The likeliest comes first. */
export type Proposals = Proposal | undefined | Iterable<Proposal | undefined>;

/** All the ways to put a rule's faults right. */
export interface Remedies {
  readonly fixable: boolean;
  readonly messages: Remedy['messages'];
  readonly inShutdown: (fault: Fault, shutdown: Shutdown, files: Workspace) => Iterable<Proposal>;
  readonly inService: (fault: DeploymentFault, service: Service, files: Workspace) => Iterable<Proposal>;
}

export interface Rule extends Check {
  readonly options: NonNullable<Check['options']>;
  readonly auditOnly: boolean;
  readonly fixable: boolean;
  readonly hasSuggestions: boolean;
  readonly remedy: Remedies | undefined;
}

/** How a preset sets a rule. */
export function severityIn(preset: Preset, { preset: least, isWarning }: Check): Severity {
  if (preset === 'strict') return 'error';
  if (least === 'strict') return 'off';
  return isWarning ? 'warn' : 'error';
}

/** The code at a site, as a message quotes it. Its file is named if the report is made in another. */
export function quote({ node }: Site, reportedAt?: Site): string {
  const source = node.getSourceFile();
  const where = reportedAt && reportedAt.node.getSourceFile() !== source ? ` in ${path.basename(source.fileName)}` : '';
  return `\`${labelOf(node).replaceAll('`', "'")}\`${where}`;
}

/** What a library's entry has to add to a report about one of its steps, with a space before it. */
export function remarkOn(event: Event): string {
  return 'remark' in event && event.remark ? ` ${event.remark}` : '';
}

export function textOf({ messages }: Check, { messageId, data }: Message): string {
  return (messages[messageId] ?? '').replace(/\{\{(\w+)\}\}/g, (_, slot: string) => data[slot] ?? '');
}

const MAX_NAMED = 3;

/** The sentence that names the other places which one report stands for, if there are any. */
export function also(state: string, places: readonly string[]): string {
  const names = [...new Set(places)];
  const more = names.length > MAX_NAMED ? ' and more' : '';
  return names.length > 0 ? ` Also ${state}: ${names.slice(0, MAX_NAMED).join(', ')}${more}.` : '';
}
