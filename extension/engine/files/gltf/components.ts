// The types of an accessor's values.
import type { GLTF } from '@gltf-transform/core';

export const COMPONENTS = {
  byte: 5120,
  unsignedByte: 5121,
  short: 5122,
  unsignedShort: 5123,
  unsignedInt: 5125,
  float: 5126,
  double: 5130,
} as const;

export type Numbers =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

export interface ArrayType {
  new (length: number): Numbers;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Numbers;
  BYTES_PER_ELEMENT: number;
}

export const ARRAY_TYPES = new Map<number, ArrayType>([
  [COMPONENTS.byte, Int8Array],
  [COMPONENTS.unsignedByte, Uint8Array],
  [COMPONENTS.short, Int16Array],
  [COMPONENTS.unsignedShort, Uint16Array],
  [COMPONENTS.unsignedInt, Uint32Array],
  [COMPONENTS.float, Float32Array],
  [COMPONENTS.double, Float64Array],
]);

export const WIDTHS = new Map(
  Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 }),
);

/** An accessor's values, `width` for each element. */
export interface Values {
  array: Numbers;
  width: number;
  normalized: boolean;
}

export const componentTypeOf = (array: Numbers) =>
  [...ARRAY_TYPES].find(([, Type]) => array instanceof Type)![0] as GLTF.AccessorComponentType;

export const bytesOf = (array: Numbers) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export const isInteger = (componentType: number) => componentType < COMPONENTS.float;

/** The least and the largest value of an integer type. */
export function rangeOf(componentType: number): [number, number] {
  const values = 2 ** (8 * ARRAY_TYPES.get(componentType)!.BYTES_PER_ELEMENT);
  const signed = componentType === COMPONENTS.byte || componentType === COMPONENTS.short;
  return signed ? [1 - values / 2, values / 2 - 1] : [0, values - 1];
}

/** The bytes of one element. Each column of a matrix starts on a multiple of four. */
export function elementBytes({
  type,
  componentType,
}: Pick<GLTF.IAccessor, 'type' | 'componentType'>): number {
  const [size, width] = [ARRAY_TYPES.get(componentType)!.BYTES_PER_ELEMENT, WIDTHS.get(type)!];
  const side = Math.sqrt(width);
  return type.startsWith('MAT') ? side * 4 * Math.ceil((side * size) / 4) : size * width;
}

/** `count` rows of `size` bytes, which start `from` bytes apart in `source`, and `to` apart in the result. */
export function restride(
  source: Uint8Array,
  count: number,
  size: number,
  from: number,
  to: number,
): Uint8Array {
  if (from === size && to === size) return source.subarray(0, count * size);
  const rows = new Uint8Array(count * to);
  for (let row = 0; row < count; row++)
    for (let k = 0; k < size; k++) rows[row * to + k] = source[row * from + k];
  return rows;
}

/** The rows that `rows` names, of `width` values that start at `first` in rows of `stride`. */
export function pick<Target extends Numbers>(
  target: Target,
  source: ArrayLike<number>,
  rows: ArrayLike<number>,
  { width, stride = width, first = 0 }: { width: number; stride?: number; first?: number },
): Target {
  for (let row = 0; row < rows.length; row++)
    for (let k = 0; k < width; k++) target[row * width + k] = source[rows[row] * stride + first + k];
  return target;
}

function scaled<Result extends Float32Array | Float64Array>(
  { array, normalized }: Values,
  values: Result,
): Result {
  const type = componentTypeOf(array);
  if (!normalized || !isInteger(type)) return values;
  const [, largest] = rangeOf(type);
  for (let at = 0; at < values.length; at++) values[at] = Math.max(values[at] / largest, -1);
  return values;
}

/** A copy of the values, with normalized integers as the fractions that they stand for. */
export const floatsOf = (values: Values): Float32Array => scaled(values, new Float32Array(values.array));

/** Floats as they are, and anything else in double precision. */
export const coordinatesOf = (values: Values): Float32Array | Float64Array =>
  values.array instanceof Float32Array ? values.array : scaled(values, new Float64Array(values.array));

export function boundsOf({ array, width }: Pick<Values, 'array' | 'width'>): {
  min: number[];
  max: number[];
} {
  const [min, max] = [Array<number>(width).fill(Infinity), Array<number>(width).fill(-Infinity)];
  for (let at = 0; at < array.length; at += width) {
    for (let k = 0; k < width; k++) {
      min[k] = Math.min(min[k], array[at + k]);
      max[k] = Math.max(max[k], array[at + k]);
    }
  }
  return { min, max };
}

/** In the narrowest type that GPUs take well. The largest value of a type is reserved. */
export const indicesOf = (corners: Uint32Array, vertices: number): Values => ({
  array: vertices < 2 ** 16 ? Uint16Array.from(corners) : corners,
  width: 1,
  normalized: false,
});
