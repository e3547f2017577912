import {
  Accessor,
  Callable,
  Lazy,
  List,
  Table,
  Unknown,
  isPrimitive,
  likely,
  membersOf,
  type Stored,
} from './values.js';

const MAX_DEPTH = 3;
const MAX_ENTRIES = 20;

/** A value as a log would show it. What cannot be known is an ellipsis. */
export function render(stored: Stored, depth = 0): string {
  if (stored instanceof Lazy || stored instanceof Accessor || stored instanceof Callable || depth > MAX_DEPTH)
    return '…';
  const value = likely(stored);
  if (isPrimitive(value)) return value === undefined && stored instanceof Unknown ? '…' : String(value);
  if (value instanceof Unknown) return '…';
  if (value.has('@@error')) return `Error: ${render(value.slots.get('message'), depth + 1)}`;
  if (value instanceof List || value instanceof Table)
    return membersOf(value)
      .slice(0, MAX_ENTRIES)
      .map((item) => render(item, depth + 1))
      .join(',');
  const fields = [...value.slots].filter(([key]) => !key.startsWith('@@')).slice(0, MAX_ENTRIES);
  return `{${fields.map(([key, field]) => `${key}: ${render(field, depth + 1)}`).join(', ')}}`;
}
