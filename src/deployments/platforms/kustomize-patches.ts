import picomatch from 'picomatch';
import { editAt, merge, Tree, type ListMerger } from '../formats/tree.js';

/** A strategic merge joins these lists by their items' names. */
const mergeByName: ListMerger = (key, base, over) => {
  if (!/^(containers|initContainers|env)$/.test(key)) return undefined;
  const byName = new Map(base.items.map((item) => [item.get('name').text, item]));
  for (const item of over.items) {
    const name = item.get('name').text;
    if (item.get('$patch').text === 'delete') byName.delete(name);
    else byName.set(name, byName.has(name) ? merge(byName.get(name)!, item, mergeByName) : item);
  }
  return [...byName.values()];
};

function applyOperation(resource: Tree, operation: Tree): Tree {
  const op = operation.get('op').text ?? '';
  const keys = (operation.get('path').text ?? '')
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return /^(add|replace|remove)$/.test(op)
    ? editAt(resource, keys, op === 'remove' ? undefined : operation.get('value'), op === 'add')
    : resource;
}

/** Where a resource keeps the names that prefixes and suffixes have given it. Its own stays, as references use that. */
const LATER_NAMES = '$names';

function namesOf(resource: Tree): Tree[] {
  return [resource.get('metadata', 'name'), ...resource.get('metadata', LATER_NAMES).items];
}

export function renamed(resource: Tree, prefix = '', suffix = ''): Tree {
  if (prefix + suffix === '') return resource;
  const names = namesOf(resource);
  const newest = names.at(-1)!.mapText((name) => prefix + name + suffix);
  return editAt(resource, ['metadata', LATER_NAMES], new Tree(newest.at, [...names.slice(1), newest]));
}

/** Whether a target picks a resource. Its names are regular expressions, of which `.*` and `|` are understood. */
export function selects(target: Tree, resource: Tree): boolean {
  const fits = (pattern: string | undefined, actual: Tree): boolean =>
    !pattern ||
    picomatch.isMatch(
      actual.text ?? '',
      pattern
        .replace(/^[(^]+|[)$]+$/g, '')
        .replaceAll('.*', '*')
        .split('|')
        .filter(Boolean),
    );
  const hasAll = (selector: string, field: string): boolean =>
    (target.get(selector).text?.split(',') ?? []).every((term) => {
      const [, key, operator, value] = /^\s*([^!=\s]+)\s*(!=|==?)\s*(\S*)/.exec(term) ?? [];
      return !key || (resource.get('metadata', field, key).text === value) === (operator !== '!=');
    });
  return (
    fits(target.get('kind').text, resource.get('kind')) &&
    namesOf(resource).some((name) => fits(target.get('name').text, name)) &&
    hasAll('labelSelector', 'labels') &&
    hasAll('annotationSelector', 'annotations')
  );
}

/** Applies a JSON patch or a strategic merge to the resources that it is for. */
export function applyPatch(resources: readonly Tree[], patch: Tree, target: Tree): Tree[] {
  const selector = target.exists ? target : patch.with('name', patch.get('metadata', 'name'));
  return resources.flatMap((resource) => {
    if (!patch.exists || !selects(selector, resource)) return resource;
    if (Array.isArray(patch.value)) return patch.items.reduce(applyOperation, resource);
    if (patch.get('$patch').text === 'delete') return [];
    return merge(resource, patch, mergeByName)
      .with('kind', resource.get('kind'))
      .with('metadata', resource.get('metadata'));
  });
}
