import type { GLTF } from '@gltf-transform/core';
import type { AttributeData } from '../../../protocol/mesh-data';
import { refuse } from '../refuse';
import type { Geometry } from '../scene';
import { toSrgb } from '../srgb';
import { coordinatesOf, floatsOf, type Values } from './components';
import { flipV, MODES } from './conventions';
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

/** The same for primitives that share their vertices. */
export const vertexKeyOf = ({ attributes, targets }: GLTF.IMeshPrimitive) =>
  JSON.stringify([attributes, targets]);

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

export function colorsOf(accessor: Values): Float32Array {
  // Only normalized integers are allowed, and exporters forget to say so.
  const values = floatsOf({ ...accessor, normalized: true });
  const { width } = accessor;
  return new Float32Array((4 * values.length) / width).map((_, at) =>
    at % 4 < width ? toSrgb(values[(at >>> 2) * width + (at % 4)], at) : 1,
  );
}

function uvsOf(accessor: Values, { offset, rotation, scale }: UvChoice): Float32Array {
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
  accessorAt: (index: number) => Values,
  count: number,
): AttributeData[] {
  return Object.entries(attributes).flatMap(([semantic, index]): AttributeData[] => {
    const accessor = accessorAt(index);
    const { array, width } = accessor;
    if (array.length / width !== count)
      refuse(`accessors[${index}] has ${array.length / width} values for ${count} vertices`);
    const on = (name: string, values: Float32Array, eightBit?: boolean): AttributeData[] => [
      { name, domain: 'vertex', width: values.length / count, values, eightBit },
    ];
    if (semantic === 'NORMAL' && width === 3) return on('normal', floatsOf(accessor));
    if (semantic === 'COLOR_0' && width >= 3)
      return on('color', colorsOf(accessor), array.BYTES_PER_ELEMENT < 4);
    if (semantic === `TEXCOORD_${uvChoice.texCoord}` && width === 2)
      return on('uv', uvsOf(accessor, uvChoice));
    if (semantic.startsWith('_') && width === 1)
      return on(semantic.replace(/^_(?!(normal|color|uv)$)/, ''), floatsOf(accessor));
    return [];
  });
}

/** A primitive's faces, as triangles. */
export function cornersOf(
  primitive: GLTF.IMeshPrimitive,
  mesh: number,
  accessorAt: (index: number) => Values,
): Uint32Array {
  const { attributes, indices } = primitive;
  const { array, width } = accessorAt(attributes.POSITION);
  if (width !== 3) refuse(`accessors[${attributes.POSITION}] holds positions, but is not VEC3`);
  const count = array.length / 3;
  const list =
    indices === undefined ? new Uint32Array(count).map((_, vertex) => vertex) : accessorAt(indices).array;
  const corners = new Uint32Array(3 * triangleCount(primitive, list.length));
  writeCorners(modeOf(primitive), list, corners);
  const stray = corners.find((vertex) => vertex >= count);
  if (stray !== undefined)
    refuse(`meshes[${mesh}] refers to vertex ${stray}, but there are only ${count}, counted from 0`);
  return corners;
}

export function geometryOf(batch: Batch, accessorAt: (index: number) => Values): Geometry {
  const lists = batch.primitives.map(({ source }) => cornersOf(source, batch.mesh, accessorAt));
  const corners =
    lists.length === 1 ? lists[0] : new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  const faceMaterials = new Uint32Array(corners.length / 3);
  let first = 0;
  lists.forEach((list, at) => {
    if (list !== corners) corners.set(list, 3 * first);
    faceMaterials.fill(batch.primitives[at].material, first, (first += list.length / 3));
  });
  const positions = coordinatesOf(accessorAt(batch.attributes.POSITION));
  const count = positions.length / 3;
  return {
    positions,
    corners,
    faceMaterials,
    attributes: count > 0 ? attributesOf(batch, accessorAt, count) : [],
  };
}
