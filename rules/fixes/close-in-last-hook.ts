import { ts } from '../../src/source/compiler.js';
import type { Remedy } from '../rule.js';
import { replacement } from './editing/edits.js';
import { mentionsOf } from './editing/names.js';
import { offer } from './editing/proposal.js';

const LAST_HOOK = 'onApplicationShutdown';

function interfaceOf(hook: string): string {
  return hook.replace(/^./, (first) => first.toUpperCase());
}

/** NestJS drains its server after all of its hooks but one. */
export const closeInLastHook: Remedy = {
  messages: { lastHook: `Run all of \`{{hook}}()\` as \`${LAST_HOOK}()\`, which NestJS calls after its drain.` },

  propose(_, { handler }, files) {
    const [method] = handler.registrations;
    if (!method || !ts.isMethodDeclaration(method)) return undefined;
    const hook = method.name.getText();
    const file = method.getSourceFile().fileName;
    const isCalledByName =
      mentionsOf(hook, method).length > 1 || files.textOf(file.replace(/\.\w+$/, '.spec$&'))?.includes(hook);
    const isTaken = [LAST_HOOK, interfaceOf(LAST_HOOK)].some((name) => mentionsOf(name, method).length > 0);
    if (isCalledByName || isTaken || !/^(onModuleDestroy|beforeApplicationShutdown)$/.test(hook)) return undefined;
    const interfaces = mentionsOf(interfaceOf(hook), method).map((name) => replacement(name, interfaceOf(LAST_HOOK)));
    return offer({ near: method, edits: [replacement(method.name, LAST_HOOK), ...interfaces] }, 'lastHook', { hook });
  },
};
