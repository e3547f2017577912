/** Finds the mistakes in a library's data that its types cannot: names inside strings that lead nowhere. */
import { validRange } from 'semver';
import { CATALOGUE } from './entries.js';

const PATH =
  /^(this|parent|module|inert|item|result|process|signal|timedOut|unknown|(arg|made):(\d+|fn)|kept:\w+|env:\w+)(\.([#$]?\w+|made:\d+|kept:\w+))*$/;
const KIND_KEYS = ['makes', 'make', 'object', 'extends'];
/** Keys whose string is a plain word. Under every other key, a string is a reference. */
const WORD_KEYS = [
  'lacks',
  'form',
  'role',
  'is',
  'text',
  'method',
  'waits',
  'order',
  'emit',
  'fail',
  'handler',
  'remark',
  'outsideEvents',
  'shared',
  'unseen',
  'deployedWith',
];
/** Keys whose object has names of the library's choosing. */
const RECORD_KEYS = ['exports', 'globals', 'kinds', 'members', 'onListener', 'keeps', 'fields'];

/** Every string in the data under its nearest key, and every name that is kept. */
function* entries(value, key) {
  if (typeof value === 'string') yield [key, value];
  else if (Array.isArray(value)) {
    const isCalls = key === 'members' || key === 'exports';
    if (isCalls && value.slice(0, -1).some((call) => !call.when)) yield ['hidden', ''];
    for (const item of value) yield* entries(item, key);
  } else {
    for (const [name, item] of Object.entries(value ?? {})) {
      if (!RECORD_KEYS.includes(name)) yield* entries(item, name);
      else {
        for (const [own, member] of Object.entries(item ?? {})) {
          if (name === 'keeps') yield ['keptName', own];
          yield* entries(member, name);
        }
      }
    }
  }
}

function entriesOf({ exports, globals, kinds, classHooks, command, decorators }) {
  const members = Object.values(decorators ?? {}).map(({ call }) => call);
  return [...entries({ exports, globals, kinds, members, steps: [classHooks?.standalone, command?.steps] }, '')];
}

function valuesOf(libraries, wanted) {
  return libraries.flatMap(entriesOf).flatMap(([key, value]) => (key === wanted ? [value] : []));
}

function hasKind(library, name) {
  const [specifier, kind] = name.split('#');
  if (kind === undefined) return name in (library.kinds ?? {});
  return CATALOGUE.some((other) => other.packages.includes(specifier) && hasKind(other, kind));
}

// A plugin's hooks are added by one library and run by another.
const RUN_BY_PLUGIN = valuesOf(CATALOGUE, 'addHook').filter((name) => name === 'gracefulShutdown');

export function faultsOf(library) {
  const kept = valuesOf([library], 'keptName');
  const added = [...valuesOf([library], 'addHook'), ...(library.classHooks?.stop ?? []), ...RUN_BY_PLUGIN];
  const run = [...valuesOf([library], 'hooks'), ...RUN_BY_PLUGIN];
  return entriesOf(library).flatMap(([key, value]) => {
    if (WORD_KEYS.includes(key) || key === 'keptName') return [];
    if (KIND_KEYS.includes(key)) return hasKind(library, value) ? [] : [`no kind ${value}`];
    if (key === 'hidden') return ['a call without `when` hides those after it'];
    if (key === 'version' || key === 'release') return validRange(value) ? [] : [`bad version range ${value}`];
    if (key === 'hooks') return added.includes(value) ? [] : [`nothing adds the hook ${value}`];
    if (key === 'addHook') return run.includes(value) ? [] : [`nothing runs the hook ${value}`];
    if (!PATH.test(value)) return [`bad reference ${value}`];
    const names = [...value.matchAll(/kept:(\w+)/g)].map((match) => match[1]);
    return names.filter((name) => !kept.includes(name)).map((name) => `nothing keeps ${name}`);
  });
}
