// Divides an object's mesh into the parts that a slicer lists.
import type { Geometry } from '../scene';
import { triangleCount } from './project';
import type { SlicerPart } from './slicer-parts';

/** Triangles `first` to `past` - 1, with only their own vertices. Attributes are on corners. */
export function sliceOf(whole: Geometry, first: number, past: number): Geometry {
  if (past - first === triangleCount(whole)) return whole;
  const corners = whole.corners.subarray(3 * first, 3 * past);
  const used = corners.toSorted().filter((vertex, at, all) => at === 0 || vertex !== all[at - 1]);
  const places = new Uint32Array(used.at(-1)! - used[0] + 1);
  const positions = new Float64Array(3 * used.length);
  used.forEach((vertex, place) => {
    places[vertex - used[0]] = place;
    for (let k = 0; k < 3; k++) positions[3 * place + k] = whole.positions[3 * vertex + k];
  });
  return {
    positions,
    corners: corners.map((vertex) => places[vertex - used[0]]),
    faceMaterials: whole.faceMaterials.subarray(first, past),
    attributes: whole.attributes.map((attribute) => ({
      ...attribute,
      values: attribute.values.subarray(3 * first * attribute.width, 3 * past * attribute.width),
    })),
  };
}

/**
 * The first triangle of each volume, and then the count. Triangles that no part lists make volumes too. Nothing
 * where the parts' ranges overlap or reach past the mesh.
 */
export function startsOf(parts: SlicerPart[], triangles: number): number[] | undefined {
  const starts = [0];
  for (const [first, last] of parts
    .flatMap(({ range }) => (range ? [range] : []))
    .sort(([a], [b]) => a - b)) {
    const fits = first >= starts.at(-1)! && last >= first && last < triangles;
    if (!fits || !Number.isInteger(first) || !Number.isInteger(last)) return undefined;
    if (first > starts.at(-1)!) starts.push(first);
    starts.push(last + 1);
  }
  if (starts.length === 1 || starts.at(-1)! < triangles) starts.push(triangles);
  return starts;
}
