import { Accessor, type GLTF } from '@gltf-transform/core';
import type { AttributeData } from '../../../protocol/mesh-data';
import { refuse } from '../refuse';
import type { Geometry } from '../scene';
import { coordinatesOf, floatsOf } from './accessors';
import { flipV, MODES, toSrgb } from './conventions';
import type { UvChoice } from './materials';

/** Primitives of one mesh that share their vertices. */
export interface Batch {
  mesh: number;
  attributes: Record<string, number>;
  uvChoice: UvChoice;
  primitives: { source: GLTF.IMeshPrimitive; material: number }[];
}

export const modeOf = ({ mode = MODES.triangles }: GLTF.IMeshPrimitive) => mode;
export const isSurface = (primitive: GLTF.IMeshPrimitive) => modeOf(primitive) >= MODES.triangles;

export function triangleCount(primitive: GLTF.IMeshPrimitive, indices: number): number {
  if (!isSurface(primitive)) return 0;
  return modeOf(primitive) === MODES.triangles ? Math.floor(indices / 3) : Math.max(indices - 2, 0);
}

function writeCorners(mode: number, indices: ArrayLike<number>, corners: Uint32Array): void {
  for (let triangle = 0; 3 * triangle < corners.length; triangle++) {
    const odd = triangle % 2;
    const at = 3 * triangle;
    corners[at] = indices[mode === MODES.strip ? triangle : mode === MODES.fan ? triangle + 1 : at];
    corners[at + 1] =
      indices[mode === MODES.strip ? triangle + 1 + odd : mode === MODES.fan ? triangle + 2 : at + 1];
    corners[at + 2] = indices[mode === MODES.strip ? triangle + 2 - odd : mode === MODES.fan ? 0 : at + 2];
  }
}

function colorsOf(accessor: Accessor): Float32Array {
  // Only normalized integers are allowed, and exporters forget to say so.
  const values = floatsOf(accessor.setNormalized(true));
  const width = accessor.getElementSize();
  return new Float32Array(4 * accessor.getCount()).map((_, at) =>
    at % 4 < width ? toSrgb(values[(at >>> 2) * width + (at % 4)], at) : 1,
  );
}

function uvsOf(
  accessor: Accessor,
  { offset = [0, 0], rotation = 0, scale = [1, 1] }: UvChoice,
): Float32Array {
  const uvs = floatsOf(accessor);
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  for (let at = 0; at < uvs.length; at += 2) {
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]];
    uvs[at] = cos * u + sin * v + offset[0];
    uvs[at + 1] = flipV(cos * v - sin * u + offset[1], 1);
  }
  return uvs;
}

function attributesOf(
  { attributes, uvChoice }: Batch,
  accessorAt: (index: number) => Accessor,
  count: number,
): AttributeData[] {
  return Object.entries(attributes).flatMap(([semantic, index]): AttributeData[] => {
    const accessor = accessorAt(index);
    const width = accessor.getElementSize();
    if (accessor.getCount() !== count)
      refuse(`accessors[${index}] has ${accessor.getCount()} values for ${count} vertices`);
    const on = (name: string, values: Float32Array, eightBit?: boolean): AttributeData[] => [
      { name, domain: 'vertex', width: values.length / count, values, eightBit },
    ];
    if (semantic === 'NORMAL' && width === 3) return on('normal', floatsOf(accessor));
    if (semantic === 'COLOR_0' && width >= 3)
      return on('color', colorsOf(accessor), accessor.getComponentSize() < 4);
    if (semantic === `TEXCOORD_${uvChoice.texCoord}` && width === 2)
      return on('uv', uvsOf(accessor, uvChoice));
    if (semantic.startsWith('_') && width === 1)
      return on(semantic.replace(/^_(?!(normal|color|uv)$)/, ''), floatsOf(accessor));
    return [];
  });
}

export function geometryOf(batch: Batch, accessorAt: (index: number) => Accessor): Geometry {
  const points = accessorAt(batch.attributes.POSITION);
  if (points.getElementSize() !== 3)
    refuse(`accessors[${batch.attributes.POSITION}] holds positions, but is not VEC3`);
  const count = points.getCount();
  const lists = batch.primitives.map(({ source }) =>
    source.indices === undefined
      ? new Uint32Array(count).map((_, vertex) => vertex)
      : accessorAt(source.indices).getArray()!,
  );
  const counts = batch.primitives.map(({ source }, at) => triangleCount(source, lists[at].length));
  const faceMaterials = new Uint32Array(counts.reduce((sum, triangles) => sum + triangles, 0));
  const corners = new Uint32Array(3 * faceMaterials.length);

  let first = 0;
  batch.primitives.forEach(({ source, material }, at) => {
    writeCorners(modeOf(source), lists[at], corners.subarray(3 * first, 3 * (first + counts[at])));
    faceMaterials.fill(material, first, (first += counts[at]));
  });
  const stray = corners.find((vertex) => vertex >= count);
  if (stray !== undefined)
    refuse(`meshes[${batch.mesh}] refers to vertex ${stray}, but there are only ${count}, counted from 0`);
  return {
    positions: coordinatesOf(points),
    corners,
    faceMaterials,
    attributes: count > 0 ? attributesOf(batch, accessorAt, count) : [],
  };
}
