// Arrays of numbers in NumPy's .npy and .npz files. Nothing is ever unpickled.
import { writeFile } from 'node:fs/promises';
import { getFloat16 } from '@petamoriken/float16';
import { Zip, ZipPassThrough } from 'fflate';
import { EngineError } from '../../../protocol/errors';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse, truncated } from '../refuse';
import { type Header, npyHeader, parseHeader } from './header';

const STORED_AS = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
};

export type Values = InstanceType<(typeof STORED_AS)[keyof typeof STORED_AS]> | Float32Array | Float64Array;

/** In C order. */
export interface NumpyArray {
  shape: number[];
  values: Values;
}

export interface ReadArray extends NumpyArray {
  /** NumPy's kind: floats, signed or unsigned integers, or booleans. */
  kind: 'f' | 'i' | 'u' | 'b';
}

/** The two halves of each 64-bit integer, which is several times quicker than going by BigInt. */
function widened(buffer: ArrayBuffer, signed: boolean): Float64Array {
  const [low, high] = [new Uint32Array(buffer), new (signed ? Int32Array : Uint32Array)(buffer)];
  const values = new Float64Array(buffer);
  for (let i = 0; i < values.length; i++) values[i] = low[2 * i] + high[2 * i + 1] * 2 ** 32;
  return values;
}

function valuesOf(buffer: ArrayBuffer, code: string): Values {
  if (code === 'i8' || code === 'u8') return widened(buffer, code === 'i8');
  if (code !== 'f2') return new STORED_AS[code === 'b1' ? 'u1' : (code as keyof typeof STORED_AS)](buffer);
  const view = new DataView(buffer);
  return new Float32Array(buffer.byteLength / 2).map((_, i) => getFloat16(view, 2 * i, true));
}

function inCOrder(values: Values, shape: number[]): Values {
  const strides = shape.map((_, axis) => shape.slice(0, axis).reduce((a, b) => a * b, 1));
  const ordered = values.slice();
  for (let i = 0; i < values.length; i++) {
    let from = 0;
    for (let axis = shape.length - 1, rest = i; axis >= 0; rest = Math.floor(rest / shape[axis--]))
      from += (rest % shape[axis]) * strides[axis];
    ordered[i] = values[from];
  }
  return ordered;
}

/** How many bytes a value takes, or undefined where the array is not of real numbers. */
export function itemBytes({ type }: Header): number | undefined {
  return /^[<>=|](f[248]|[iu][1248]|b1)$/.test(type) ? Number(type[2]) : undefined;
}

/** The array whose values fill `buffer`, which it takes over. */
export function decodeArray({ type, shape, fortranOrder }: Header, buffer: ArrayBuffer): ReadArray {
  const swap = ({ 2: 'swap16', 4: 'swap32', 8: 'swap64' } as const)[Number(type[2]) as 2 | 4 | 8];
  if (type[0] === '>' && swap) Buffer.from(buffer)[swap]();
  const values = valuesOf(buffer, type.slice(1));
  return {
    shape,
    kind: type[1] as ReadArray['kind'],
    values: fortranOrder ? inCOrder(values, shape) : values,
  };
}

export function parseNpy(bytes: Uint8Array): ReadArray {
  const header = parseHeader(bytes);
  const { type, shape, offset } = header;
  if (type.includes('O')) refuse('holds pickled Python objects, which are never loaded. Save plain arrays');
  const size = itemBytes(header) ?? refuse(`holds ${quoted(type)} values, not real numbers`);
  const count = shape.reduce((a, b) => a * b, 1);
  const present = Math.floor((bytes.length - offset) / size);
  if (present < count) {
    const [some, all] = [present, count].map((n) => n.toLocaleString('en'));
    truncated(`after ${some} of ${all} values`);
  }
  checkLimit(count, LIMITS.arrayValues, 'values');
  // A copy, since the values need not be aligned.
  return decodeArray(header, new Uint8Array(bytes.subarray(offset, offset + count * size)).buffer);
}

/** The header and the values of a .npy file. */
export function npyPieces({ shape, values }: NumpyArray): Uint8Array[] {
  const [code] = Object.entries(STORED_AS).find(([, Type]) => values instanceof Type)!;
  return [
    npyHeader(`${code[1] === '1' ? '|' : '<'}${code}`, shape),
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  ];
}

/** Uncompressed, as numpy.savez writes it. The same arrays give the same bytes. */
export async function writeNpz(file: string, arrays: Record<string, NumpyArray>): Promise<void> {
  // fflate writes no ZIP64. The margin is for the headers.
  if (Object.values(arrays).reduce((sum, { values }) => sum + values.byteLength, 0) > 2 ** 32 - 2 ** 24)
    throw new EngineError('usage', 'the arrays are over the limit of 4 GiB for a .npz file');
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [name, array] of Object.entries(arrays)) {
    const entry = Object.assign(new ZipPassThrough(`${name}.npy`), { mtime: new Date(1980, 0, 1) });
    zip.add(entry);
    npyPieces(array).forEach((piece, index) => entry.push(piece, index === 1));
  }
  zip.end();
  await writeFile(file, pieces);
}
