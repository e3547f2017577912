import { ts, type TS } from '../../src/source/compiler.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import { verdictsOf } from '../../src/timeline/verdicts.js';
import type { Remedy } from '../rule.js';
import { offerBounded } from './editing/bounding.js';
import { insertion } from './editing/edits.js';
import { isTypeScript, mentionsOf } from './editing/names.js';
import { type Change, tentative } from './editing/proposal.js';
import { indentOf, print, styleOf } from './editing/style.js';
import { Tracker } from './steps/tracker.js';
import { type Handle, handleOf, isPassedOn, track, trackMethod } from './steps/tracking.js';

/** The first comes before most pools are closed, and the second after every scheduler has stopped. */
const HOOKS = ['beforeApplicationShutdown', 'onApplicationShutdown'];

interface LostJob {
  readonly method: TS.MethodDeclaration;
  /** The promise that the job lets go, if the method's own does not cover the work. */
  readonly handle: Handle | undefined;
}

function lostJobsOf({ runs }: Shutdown): LostJob[] {
  return verdictsOf(runs).flatMap(({ intake, losses }) => {
    const method = ts.findAncestor(intake.site.node, ts.isDecorator)?.parent;
    if (!intake.isScheduler || !method || !ts.isMethodDeclaration(method)) return [];
    return losses.map(({ unfinished: { at } }) => {
      const handle = at && handleOf(at);
      const isLetGo = handle && !isPassedOn(handle.node) && !ts.findAncestor(handle.node, ts.isDecorator);
      return { method, handle: isLetGo ? handle : undefined };
    });
  });
}

/** Gives the class of a method a hook that waits for the tracked work. */
function addHook(hook: string, method: TS.MethodDeclaration, tracker: Tracker): Change | undefined {
  if (mentionsOf(hook, method).length > 0) return undefined;
  const head = `async ${hook}()${isTypeScript(method) ? ': Promise<void>' : ''} {`;
  const code = print(['', head, [`await ${tracker.use('drainWork', method)}();`], '}'], method, indentOf(method));
  return { near: method, edits: [insertion(method.end, styleOf(method).lineEnd + code)] };
}

/** NestJS stops the jobs that its decorators schedule, but waits only for hooks. */
export const drainInHook: Remedy = {
  isForAll: true,
  messages: { waitInHook: 'Track each run of {{jobs}}, and wait for them in a new `{{hook}}()` hook{{limit}}.' },

  *propose({ site }, shutdown, files) {
    const lost = lostJobsOf(shutdown);
    const methods = [...new Set(lost.map(({ method }) => method))];
    const letGo = new Map(lost.map(({ method, handle }) => [handle?.node ?? method, { method, handle }]));
    const lastOfEachClass = [...new Map(methods.map((method) => [method.parent, method])).values()];
    const jobs = new Intl.ListFormat('en-GB').format(methods.map(({ name }) => `\`${name.getText()}()\``));
    for (const hook of methods.length > 0 ? HOOKS : []) {
      const tracker = new Tracker(site.node.getSourceFile(), files);
      const changes = [
        ...[...letGo.values()].map(({ method, handle }) =>
          handle ? track(handle, tracker) : trackMethod(method, tracker),
        ),
        ...lastOfEachClass.map((method) => addHook(hook, method, tracker)),
      ];
      const message = { messageId: 'waitInHook', data: { jobs, hook } };
      yield tentative(offerBounded([...tracker.parts(), ...changes], site, shutdown, message));
    }
  },
};
