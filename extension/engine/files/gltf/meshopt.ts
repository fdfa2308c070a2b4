// Buffer views that EXT_meshopt_compression or KHR_meshopt_compression has packed.
import type { GLTF } from '@gltf-transform/core';
import { briefCause, refuse } from '../refuse';
import { bytesOf, floatsOf, type Values } from './components';

export const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

export interface PackedView extends Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'> {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

export interface Meshopt {
  extension: string;
  filter?: string;
  /** Of the octahedral filter. */
  bits?: number;
  /** Of the exponential filter: values are whole multiples of two to this power. */
  exponent?: number;
}

export function packedViewOf(view: GLTF.IBufferView): { extension: string; packed: PackedView } | undefined {
  const extension = MESHOPT.find((name) => view.extensions?.[name]);
  return extension ? { extension, packed: view.extensions![extension] as PackedView } : undefined;
}

export async function unpack(packed: PackedView, source: Uint8Array, view: number): Promise<Uint8Array> {
  const { count, byteStride, mode, filter } = packed;
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const bytes = new Uint8Array(count * byteStride);
  try {
    MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
  } catch (error) {
    refuse(`the meshopt data of bufferViews[${view}] is corrupt: ${briefCause(error)}`);
  }
  return bytes;
}

/** How to pack new values as finely as `rows` are, which a view holds before its filter. */
export function meshoptLike(
  extension: string,
  { filter, byteStride }: PackedView,
  rows: Uint8Array,
): Meshopt {
  if (filter === 'OCTAHEDRAL') {
    // The third component holds what stands for one.
    const one = byteStride === 4 ? rows[2] : rows[4] + 256 * rows[5];
    return {
      extension,
      filter,
      bits: Math.min(Math.max(Math.round(Math.log2(one + 1)) + 1, 2), 2 * byteStride),
    };
  }
  if (filter !== 'EXPONENTIAL') return { extension };
  let exponent = -Infinity;
  for (let at = 0; at < rows.length; at += 4) {
    if (rows[at] || rows[at + 1] || rows[at + 2]) exponent = Math.max(exponent, (rows[at + 3] << 24) >> 24);
  }
  return Number.isFinite(exponent) ? { extension, filter, exponent } : { extension };
}

async function encoder() {
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  return MeshoptEncoder;
}

/** The rows from which the filter makes these values. Nothing where it has none, or cannot hold them. */
export async function filtered(
  values: Values,
  { filter, bits, exponent }: Meshopt,
): Promise<Uint8Array | undefined> {
  const { array, width } = values;
  if (filter === 'EXPONENTIAL' && array instanceof Float32Array) {
    const step = 2 ** exponent!;
    if (!array.every((value) => Math.abs(value / step) < 2 ** 23 - 1)) return undefined;
    return bytesOf(
      Uint32Array.from(array, (value) => (exponent! << 24) | (Math.round(value / step) & 0xffffff)),
    );
  }
  if (filter !== 'OCTAHEDRAL' || !(array instanceof Int8Array || array instanceof Int16Array))
    return undefined;
  const [floats, count] = [floatsOf(values), array.length / width];
  const wide = new Float32Array(4 * count).map((_, at) =>
    at % 4 < width ? floats[(at >>> 2) * width + (at % 4)] : 0,
  );
  return (await encoder()).encodeFilterOct(wide, count, 4 * array.BYTES_PER_ELEMENT, bits!);
}

export async function pack(
  rows: Uint8Array,
  stride: number,
  mode: string,
  extension: string,
): Promise<Uint8Array> {
  const version = extension.startsWith('KHR') ? 1 : 0;
  return (await encoder()).encodeGltfBuffer(rows, rows.length / stride, stride, mode, version);
}

/** Puts triangles in the order that packs best, which also suits a GPU's vertex cache. */
export async function inPackingOrder(corners: Uint32Array): Promise<Uint32Array> {
  const ordered = corners.slice();
  const [places] = (await encoder()).reorderMesh(ordered, true, true);
  // It has numbered the vertices anew as well, which is undone.
  const vertices = new Uint32Array(places.length);
  places.forEach((place, vertex) => place < places.length && (vertices[place] = vertex));
  return ordered.map((place) => vertices[place]);
}
