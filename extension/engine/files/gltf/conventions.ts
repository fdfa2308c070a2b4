// Where glTF's values differ from a mesh's.
import type { GLTF } from '@gltf-transform/core';
import type { Wrap } from '../../../protocol/mesh-data';

export const WRAP_CODES: Record<Wrap, GLTF.TextureWrapMode> = { repeat: 10497, clamp: 33071, mirror: 33648 };
export const NEAREST = 9728;
export const MODES = { points: 0, triangles: 4, strip: 5, fan: 6 } as const;

/** Of a run of UVs, either way: glTF's v runs downward. */
export const flipV = (value: number, index: number) => (index % 2 ? 1 - value : value);

/** Normals, or tangents with their sign, as glTF demands them: of length one, even where they had none. */
export function makeUnit(vectors: Float32Array, width: number): Float32Array {
  for (let at = 0; at < vectors.length; at += width) {
    const length = Math.sqrt(vectors[at] ** 2 + vectors[at + 1] ** 2 + vectors[at + 2] ** 2);
    for (let k = 0; k < 3; k++) vectors[at + k] = length > 0 ? vectors[at + k] / length : Number(k === 2);
    if (width === 4) vectors[at + 3] = vectors[at + 3] < 0 ? -1 : 1;
  }
  return vectors;
}
