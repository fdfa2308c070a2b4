// A result's typed arrays travel as one run of bytes, cut into pieces. No message is then large enough to
// stall either side, progress can be shown, and a cancelled result stops where it is.

const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
type ArrayType = keyof typeof ARRAY_TYPES;
const ALIGNMENT = Float64Array.BYTES_PER_ELEMENT;

interface Placeholder {
  $array: ArrayType;
  offset: number;
  length: number;
}

export interface Detached {
  /** Plain JSON, with a placeholder for each typed array. */
  value: unknown;
  byteLength: number;
  /** A copy of those bytes of the run. */
  read(offset: number, length: number): Uint8Array;
}

function replaceIn(value: unknown, replace: (item: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const replacement = replace(value);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) return value.map((item) => replaceIn(item, replace));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, replaceIn(item, replace)]));
}

export function detachArrays(whole: unknown): Detached {
  const arrays: { offset: number; bytes: Uint8Array }[] = [];
  let byteLength = 0;
  const value = replaceIn(whole, (item): Placeholder | undefined => {
    if (!ArrayBuffer.isView(item)) return undefined;
    // The tag, unlike the constructor's name, calls a Node Buffer a Uint8Array.
    const type = (item as Uint8Array)[Symbol.toStringTag] as ArrayType;
    const offset = byteLength;
    arrays.push({ offset, bytes: new Uint8Array(item.buffer, item.byteOffset, item.byteLength) });
    byteLength += Math.ceil(item.byteLength / ALIGNMENT) * ALIGNMENT;
    return { $array: type, offset, length: item.byteLength / ARRAY_TYPES[type].BYTES_PER_ELEMENT };
  });

  function read(start: number, length: number): Uint8Array {
    const piece = new Uint8Array(Math.min(length, byteLength - start));
    for (const { offset, bytes } of arrays) {
      const from = Math.max(start, offset);
      const to = Math.min(start + piece.length, offset + bytes.length);
      if (from < to) piece.set(bytes.subarray(from - offset, to - offset), from - start);
    }
    return piece;
  }
  return { value, byteLength, read };
}

/** The arrays are views of `buffer`, which may be filled afterwards. */
export function attachArrays(value: unknown, buffer: ArrayBuffer): unknown {
  return replaceIn(value, (item) => {
    if (!('$array' in item)) return undefined;
    const { $array, offset, length } = item as Placeholder;
    return new ARRAY_TYPES[$array](buffer, offset, length);
  });
}
