import picomatch from 'picomatch';
import { merge, Tree, type ListMerger } from '../formats/tree.js';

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

/** Sets, inserts or (without a value) removes what a path leads to. */
export function editAt(tree: Tree, [key, ...rest]: readonly string[], value: Tree | undefined, inserts = false): Tree {
  if (key === undefined) return value ?? new Tree(tree.at);
  if (!Array.isArray(tree.value)) return tree.with(key, editAt(tree.get(key), rest, value, inserts));
  const index = key === '-' ? tree.items.length : Number(key);
  const splice = (removed: number, ...added: Tree[]): Tree =>
    new Tree(tree.at, tree.items.toSpliced(index, removed, ...added));
  if (rest.length > 0) return splice(1, editAt(tree.get(key), rest, value, inserts));
  return value ? splice(inserts ? 0 : 1, value) : splice(1);
}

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
  const labels =
    target
      .get('labelSelector')
      .text?.split(',')
      .map((pair) => pair.trim().split(/==?/)) ?? [];
  return (
    fits(target.get('kind').text, resource.get('kind')) &&
    fits(target.get('name').text, resource.get('metadata', 'name')) &&
    labels.every(([key, value]) => value === undefined || resource.get('metadata', 'labels', key!).text === value)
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
