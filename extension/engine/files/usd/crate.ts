// A layer in USD's binary form, which is called a crate: tables of names, paths and fields, and specs that use them.
import { checkLimit, LIMITS } from '../limits';
import { refuse, truncated } from '../refuse';
import { type Tables, valueOf } from './crate-values';
import { Cursor } from './cursor';
import { Spec } from './layer';

/** A section's name, start and size. */
const ENTRY_BYTES = 32;
/** A path's jump is to its next sibling, or else one of these. */
const [ONLY_SIBLING, ONLY_CHILD] = [0, -1];

function sectionsOf(file: Buffer): (name: string) => Cursor {
  const cutShort = () => truncated(`at byte ${file.length}, before the end of its table of contents`);
  const cursor = new Cursor(file, file.length < 24 ? cutShort() : new Cursor(file, 16).size());
  if (cursor.at + 8 > file.length) cutShort();
  const count = cursor.size();
  if (cursor.at + count * ENTRY_BYTES > file.length) cutShort();
  const entries = cursor.list(() => cursor.bytes(ENTRY_BYTES), count);
  return (name) => {
    const entry =
      entries.find((bytes) => bytes.indexOf(`${name}\0`) === 0) ?? cursor.corrupt('the table of contents');
    return new Cursor(file, new Cursor(entry, 16).size());
  };
}

/** The tree of paths comes depth first. Returns the text and the spec of each. */
function readPaths(cursor: Cursor, tokens: string[], root: Spec) {
  const total = cursor.size();
  checkLimit(total, LIMITS.specs, 'prims and properties');
  const count = cursor.size();
  const [numbers, names, jumps] = [0, 1, 2].map(() => cursor.integers(count));
  // The empty path has a number, but no place in the tree.
  const paths = new Array<string>(total).fill('');
  const specs = new Map([[numbers[0], root]]);
  const parents = new Map([[1, { spec: root, path: '' }]]);
  for (let at = 1; at < count; at++) {
    const parent = parents.get(at) ?? cursor.corrupt('the tree of paths');
    const name =
      (names[at] < 0 ? '.' : '') + (tokens[Math.abs(names[at])] ?? cursor.corrupt('the tree of paths'));
    // A variant adds nothing to the path by which others refer to what is in it.
    const own = {
      spec: parent.spec.member(name),
      path: parent.path + ({ '.': name, '{': '' }[name[0]] ?? `/${name}`),
    };
    paths[numbers[at]] = own.path;
    specs.set(numbers[at], own.spec);
    parents.delete(at);
    if (jumps[at] >= ONLY_SIBLING) parents.set(at + (jumps[at] || 1), parent);
    if (jumps[at] > ONLY_SIBLING || jumps[at] === ONLY_CHILD) parents.set(at + 1, own);
  }
  return { paths, specs };
}

export function parseCrate(file: Buffer): Spec {
  const section = sectionsOf(file);
  const [major, version] = file.subarray(8);
  if (major > 0 || version < 4)
    refuse(`is binary USD ${major}.${version}, and only 0.4 and its successors are read. Save it as .usda`);

  let cursor = section('TOKENS');
  const tokenCount = cursor.size();
  const tokens = cursor.unpacked(cursor.size()).toString().split('\0', tokenCount);
  cursor = section('STRINGS');
  const strings = cursor.list(() => tokens[cursor.uint32()]);
  const root = new Spec();
  const { paths, specs } = readPaths(section('PATHS'), tokens, root);
  const tables: Tables = { file, version, tokens, strings, paths };

  cursor = section('FIELDS');
  const names = cursor.integers(cursor.size());
  const words = cursor.unpacked(8 * names.length);
  if (words.length < 8 * names.length) cursor.corrupt('the table of fields');
  const values = Array.from(
    names,
    (_, field) => () => valueOf(tables, words.subarray(8 * field, 8 * field + 8)),
  );
  cursor = section('FIELDSETS');
  const sets = cursor.integers(cursor.size());

  cursor = section('SPECS');
  const count = cursor.size();
  const [owners, starts] = [0, 1].map(() => cursor.integers(count));
  owners.forEach((owner, row) => {
    const { fields } = specs.get(owner) ?? cursor.corrupt('the table of specs');
    for (let at = starts[row]; sets[at] !== -1; at++)
      fields.set(tokens[names[sets[at]]] ?? cursor.corrupt('the table of specs'), values[sets[at]]);
  });
  return root;
}
