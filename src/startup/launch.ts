import { loadModule } from '../interpreter/evaluate/modules.js';
import type { Machine } from '../interpreter/machine.js';
import type { Driver } from '../interpreter/seam.js';
import { HOST } from '../models/host.js';
import { startProviders } from '../models/steps/providers.js';
import { runUnder } from '../models/steps/signals.js';
import { runStartup } from '../scenarios/before-signal.js';
import { LIMITS } from '../shutdown/limits.js';
import { STARTUP } from '../shutdown/notes.js';
import { OBSERVER } from '../shutdown/observer.js';
import { phaseOf } from '../shutdown/phases/index.js';
import { Rehearsal } from '../shutdown/rehearsal.js';
import { ts, type TS } from '../source/compiler.js';
import { placeOf } from '../source/site.js';
import { enclosingFunction, hasModifier, type FunctionNode } from '../source/syntax.js';
import { forceBuilding, forceCall, forceStatement } from './forcing.js';
import type { Plan } from './plan.js';
import { programOf } from './program.js';
import type { Project } from './project.js';
import { builtByFramework } from './subclasses.js';

const DRIVER: Driver = { host: HOST, observer: OBSERVER, start: STARTUP, phaseOf };

/** A process that has started and is ready for a signal. */
export interface Launch {
  readonly machine: Machine;
  readonly plan: Plan;
  readonly force: ((machine: Machine) => void) | undefined;
  /** False if its handlers had to be reached by force. */
  readonly sawStartup: boolean;
  /** For a further configuration: the keys of what the ones before it have started. */
  readonly checked?: ReadonlySet<string>;
  /** The files that it has read so far. */
  readonly files: ReadonlySet<string>;
}

/** An import of a package that may listen is reached once its file is loaded, whether or not the package then listens. */
function noteImports({ modules, signals }: Machine, project: Project, { settings }: Plan): void {
  for (const file of modules.keys())
    if (project.installed.existFor(file) && project.scan(file, settings).mayHoldHandler)
      for (const node of project.registrationsIn(file, settings).filter(ts.isStringLiteralLike))
        signals.noteReached(node);
}

/** Starts the program at the plan's entry and then, if given, forces more of it to run. */
export function launch(project: Project, plan: Plan, force?: (machine: Machine) => void): Launch {
  const files = new Set<string>();
  const machine = new Rehearsal(programOf(project, plan, files), DRIVER);
  const { entry, preloads, target } = plan;

  const isFinished = runStartup(machine, () => {
    for (const file of [...preloads, entry]) loadModule(machine, file);
    if (plan.runner) runUnder(machine, plan.runner);
  });
  if (force && target && !machine.signals.reached.has(target)) runStartup(machine, () => force(machine));
  runStartup(machine, () => startProviders(machine, false));
  machine.signals.restoreLastListeners();
  noteImports(machine, project, plan);
  if (force && target)
    machine.addGap({
      file: placeOf(target).file,
      line: placeOf(target).line,
      reason:
        'Start-up could not be followed to this handler, so it was checked without the servers and consumers that the program may start.',
      remedy: 'Register it from code that the entry file calls, or name that file in the "services" setting.',
      canWait: true,
    });
  else if (!isFinished || machine.modules.size >= LIMITS.startupFiles)
    machine.addGap({
      file: entry,
      line: 1,
      reason: 'Start-up is too large to follow in full, so some servers and consumers may not have been seen.',
    });
  return { machine, plan, force, sawStartup: isFinished && !force, files };
}

function enclosingFunctions(node: TS.Node): FunctionNode[] {
  const owner = enclosingFunction(node);
  return owner ? [...enclosingFunctions(owner), owner] : [];
}

/** By its place, the program of each class that a framework builds and whose method holds the target. */
export function builtLaunches(project: Project, plan: Plan & { readonly target: TS.Node }): Map<string, () => Launch> {
  const [method] = enclosingFunctions(plan.target);
  const isOfObject = method && ts.isClassElement(method) && !hasModifier(method, ts.SyntaxKind.StaticKeyword);
  const launches = new Map<string, () => Launch>();
  for (const type of isOfObject ? builtByFramework(project, method) : []) {
    const entry = type.getSourceFile().fileName;
    const force = (machine: Machine): void => forceBuilding(machine, type, method as TS.ClassElement);
    launches.set(`${entry}:${type.pos}`, () => launch(project, { ...plan, entry }, force));
  }
  return launches;
}

const MAX_FORCED_CALLERS = 3;

/** The ways to reach a registration that no entry's start-up reaches, most faithful first. */
export function* forcedLaunches(project: Project, plan: Plan & { readonly target: TS.Node }): Generator<Launch> {
  const { target, folder } = plan;
  const entry = target.getSourceFile().fileName;
  if (ts.isMethodDeclaration(target))
    return yield launch(project, { ...plan, entry }, (machine) => startProviders(machine, true));
  const force = (node: FunctionNode): Launch =>
    launch(project, { ...plan, entry: node.getSourceFile().fileName }, (machine) => forceCall(machine, node));
  const own = enclosingFunctions(target);
  const callers = project.callersOf(target, folder).slice(1, 1 + MAX_FORCED_CALLERS);
  // The outermost caller supplies the most: the server, the hooks and the budgets.
  for (const caller of callers.toReversed()) {
    const [outermost] = enclosingFunctions(caller);
    if (!outermost) yield launch(project, { ...plan, entry: caller.getSourceFile().fileName }, () => undefined);
    else if (!own.includes(outermost)) yield force(outermost);
  }
  for (const node of own) yield force(node);
  yield launch(project, { ...plan, entry }, (machine) => {
    for (const call of project.registrationsIn(entry, plan.settings))
      if (enclosingFunction(call) === enclosingFunction(target) && !machine.signals.reached.has(call))
        forceStatement(machine, call);
  });
}
