// The values of USD's binary form. Eight bytes stand for each: its offset or the value itself, its type, and flags.
import { getFloat16 } from '@petamoriken/float16';
import { Cursor } from './cursor';
import type { Item, ListEdit, Numbers, Target, Value } from './layer';

export interface Tables {
  file: Buffer;
  /** The second number of the format's version. */
  version: number;
  tokens: string[];
  strings: string[];
  paths: string[];
}

interface Scalar {
  bytes: number;
  isWhole?: boolean;
  Array: new (length: number) => Numbers;
  read(view: DataView, at: number): number;
}

const BYTE: Scalar = { bytes: 1, isWhole: true, Array: Int32Array, read: (view, at) => view.getUint8(at) };
const INT: Scalar = {
  bytes: 4,
  isWhole: true,
  Array: Int32Array,
  read: (view, at) => view.getInt32(at, true),
};
const LONG: Scalar = {
  bytes: 8,
  isWhole: true,
  Array: Float64Array,
  read: (view, at) => Number(view.getBigInt64(at, true)),
};
const HALF: Scalar = { bytes: 2, Array: Float32Array, read: (view, at) => getFloat16(view, at, true) };
const FLOAT: Scalar = { bytes: 4, Array: Float32Array, read: (view, at) => view.getFloat32(at, true) };
const DOUBLE: Scalar = { bytes: 8, Array: Float64Array, read: (view, at) => view.getFloat64(at, true) };

interface Numeric {
  scalar: Scalar;
  width: number;
  kind?: 'matrix' | 'quaternion';
}

/** By the number of the type. */
const NUMERIC = new Map<number, Numeric>([
  ...[BYTE, BYTE, INT, INT, LONG, LONG, HALF, FLOAT, DOUBLE].map(
    (scalar, k) => [1 + k, { scalar, width: 1 }] as const,
  ),
  [15, { scalar: DOUBLE, width: 16, kind: 'matrix' }],
  ...[DOUBLE, FLOAT, HALF].map((scalar, k) => [16 + k, { scalar, width: 4, kind: 'quaternion' }] as const),
  ...[2, 3, 4].flatMap((width) =>
    [DOUBLE, FLOAT, HALF, INT].map((scalar, k) => [11 + 4 * width + k, { scalar, width }] as const),
  ),
]);

const TYPES = {
  string: 10,
  token: 11,
  asset: 12,
  tokenEdits: 32,
  stringEdits: 33,
  pathEdits: 34,
  referenceEdits: 35,
  tokens: 41,
  specifier: 42,
  selections: 45,
  samples: 46,
  payload: 47,
  strings: 50,
  block: 51,
  payloadEdits: 55,
};

const [IS_ARRAY, IS_INLINE, IS_PACKED] = [0x80, 0x40, 0x20];
/** Shorter arrays are never packed, whatever their flag says. */
const SHORTEST_PACKED = 16;
/** In the file's order, with the bit that says it is there. */
const EDIT_BITS = { explicit: 2, add: 4, prepend: 32, append: 64, delete: 8, reorder: 16 };

function plain(bytes: Buffer, scalar: Scalar): Numbers {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const values = new scalar.Array(bytes.length / scalar.bytes);
  for (let k = 0; k < values.length; k++) values[k] = scalar.read(view, k * scalar.bytes);
  return values;
}

/** What does not fit in four bytes is narrowed to a float, or to a byte for each part or each entry of a diagonal. */
function inline(word: Buffer, { scalar, width, kind }: Numeric): Numbers {
  if (scalar.bytes * width <= 4) return plain(word.subarray(0, scalar.bytes * width), scalar);
  if (width === 1) return plain(word.subarray(0, 4), scalar.isWhole ? INT : FLOAT);
  return new Float64Array(width).map((_, k) =>
    kind !== 'matrix' ? word.readInt8(k) : k % 5 ? 0 : word.readInt8(k / 5),
  );
}

function packed(cursor: Cursor, scalar: Scalar, count: number): Numbers {
  if (scalar.isWhole) return cursor.integers(count, scalar === LONG ? 8 : 4);
  if (cursor.bytes(1).toString() === 'i') return cursor.integers(count);
  const table = plain(cursor.bytes(cursor.uint32() * scalar.bytes), scalar);
  return Float64Array.from(cursor.integers(count), (row) => table[row] ?? cursor.corrupt('a packed array'));
}

function realPartFirst(values: Numbers): Numbers {
  return values.map((_, k) => values[k % 4 === 0 ? k + 3 : k - 1]);
}

/** Undefined for a type that no mesh needs. */
export function valueOf(tables: Tables, word: Buffer, isSample = false): Value | undefined {
  const { file, version, tokens, strings, paths } = tables;
  const [offset, type, flags] = [word.readUIntLE(0, 6), word[6], word[7]];
  const cursor = new Cursor(file, offset);
  const entry = (table: string[]) =>
    table[flags & IS_INLINE ? offset : cursor.uint32()] ?? cursor.corrupt('the number of a name');

  let count = 1;
  if (flags & IS_ARRAY) {
    if (version < 5) cursor.at += 4;
    count = offset === 0 ? 0 : version < 7 ? cursor.uint32() : cursor.size();
  }
  const numeric = NUMERIC.get(type);
  if (numeric) {
    const { scalar, width, kind } = numeric;
    if (flags & IS_INLINE) return inline(word, numeric);
    if (flags & IS_PACKED && count >= SHORTEST_PACKED) return packed(cursor, scalar, count);
    const values = plain(cursor.bytes(count * width * scalar.bytes), scalar);
    return kind === 'quaternion' ? realPartFirst(values) : values;
  }

  const edits = (item: () => Item) => {
    const [bits] = cursor.bytes(1);
    const edit: ListEdit = bits & 1 ? { explicit: [] } : {};
    for (const [kind, bit] of Object.entries(EDIT_BITS))
      if (bits & bit) edit[kind as keyof ListEdit] = cursor.list(item);
    return { edit };
  };
  const arc = (isReference: boolean): Target => {
    const target = { asset: entry(strings), path: entry(paths) };
    // An offset in time, and then a dictionary of the author's own.
    if (isReference || version >= 8) cursor.bytes(16);
    if (isReference) cursor.list(() => [cursor.uint32(), cursor.jump().bytes(8)]);
    return target;
  };
  switch (type) {
    case TYPES.string:
    case TYPES.token:
    case TYPES.asset:
      if (flags & IS_ARRAY) return cursor.list(() => entry(type === TYPES.token ? tokens : strings), count);
      return entry(type === TYPES.string ? strings : tokens);
    case TYPES.tokens:
    case TYPES.strings:
      return cursor.list(() => entry(type === TYPES.tokens ? tokens : strings));
    case TYPES.tokenEdits:
    case TYPES.stringEdits:
      return edits(() => entry(type === TYPES.tokenEdits ? tokens : strings));
    case TYPES.pathEdits:
      return edits(() => ({ asset: '', path: entry(paths) }));
    case TYPES.referenceEdits:
    case TYPES.payloadEdits:
      return edits(() => arc(type === TYPES.referenceEdits));
    case TYPES.payload:
      return { edit: { explicit: [arc(false)] } };
    case TYPES.specifier:
      return ['def', 'over', 'class'][offset];
    case TYPES.selections:
      return new Map(cursor.list(() => [entry(strings), entry(strings)] as const));
    case TYPES.samples: {
      if (isSample) cursor.corrupt('a sample in time');
      cursor.jump().bytes(8);
      const samples = cursor.jump().size();
      return { first: samples > 0 ? valueOf(tables, cursor.bytes(8), true) : undefined, count: samples };
    }
    case TYPES.block:
      return null;
  }
  return undefined;
}
