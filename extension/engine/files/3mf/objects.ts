// Each object of a 3MF file must be a solid of its own, and slicers treat each alone. A mesh's parts need not be: the
// groups of an OBJ file may be patches of one surface, or the wall of a cavity, or a label that encloses nothing.
import type { MeshData } from '../../../protocol/mesh-data';

/** Of one part, or of several together. */
interface Shape {
  /** An edge adds its hash and its reverse takes it away: zero if closed, and if open with odds of one in four billion. */
  rim: number;
  /** Six times the signed volume. */
  volume: number;
  low: number[];
  high: number[];
}

/** Of an edge with a direction. The constants are those of MurmurHash3's last step. */
function hashOf(from: number, to: number): number {
  let hash = Math.imul(from, 0x9e3779b1) + to;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) + from;
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

const rimOf = (a: number, b: number, c: number) =>
  hashOf(a, b) + hashOf(b, c) + hashOf(c, a) - hashOf(b, a) - hashOf(c, b) - hashOf(a, c);

/** By the indices of its triangles' corners, which is how slicers judge. */
export function isClosed(corners: Uint32Array): boolean {
  let rim = 0;
  for (let at = 0; at < corners.length; at += 3)
    rim = (rim + rimOf(corners[at], corners[at + 1], corners[at + 2])) | 0;
  return rim === 0;
}

/** By object, where `objects` gives each part's. */
function shapesOf({ positions, corners, faceParts }: MeshData, objects: Uint32Array): Map<number, Shape> {
  const shapes = new Map<number, Shape & { apex: number }>();
  faceParts.forEach((part, face) => {
    const [a, b, c] = [corners[3 * face], corners[3 * face + 1], corners[3 * face + 2]];
    let shape = shapes.get(objects[part]);
    if (!shape) {
      const place = [...positions.subarray(3 * a, 3 * a + 3)];
      shapes.set(objects[part], (shape = { rim: 0, volume: 0, low: place, high: [...place], apex: a }));
    }
    const { apex, low, high } = shape;
    const at = (vertex: number, k: number) => positions[3 * vertex + (k % 3)] - positions[3 * apex + (k % 3)];
    shape.rim = (shape.rim + rimOf(a, b, c)) | 0;
    for (let k = 0; k < 3; k++) {
      shape.volume += at(a, k) * (at(b, k + 1) * at(c, k + 2) - at(b, k + 2) * at(c, k + 1));
      low[k] = Math.min(low[k], positions[3 * a + k], positions[3 * b + k], positions[3 * c + k]);
      high[k] = Math.max(high[k], positions[3 * a + k], positions[3 * b + k], positions[3 * c + k]);
    }
  });
  return shapes;
}

/** For each part, the lowest of the open parts that it is joined to through vertices, or itself if it is closed. */
function joinOpenParts(data: MeshData): Uint32Array {
  const { positions, corners, parts, faceParts } = data;
  const parents = Uint32Array.from(parts.keys());
  const shapes = shapesOf(data, parents);
  const rootOf = (part: number): number => {
    while (parents[part] !== part) part = parents[part] = parents[parents[part]];
    return part;
  };
  const openPartAt = new Int32Array(positions.length / 3).fill(-1);
  corners.forEach((vertex, corner) => {
    const part = faceParts[Math.floor(corner / 3)];
    if (shapes.get(part)!.rim === 0) return;
    if (openPartAt[vertex] < 0) openPartAt[vertex] = part;
    const [a, b] = [rootOf(part), rootOf(openPartAt[vertex])];
    parents[Math.max(a, b)] = Math.min(a, b);
  });
  return parents.map((_, part) => rootOf(part));
}

const holds = (outer: Shape, inner: Shape) =>
  outer.low.every((low, k) => low <= inner.low[k] && inner.high[k] <= outer.high[k]);

/**
 * The object of each part, as the number of one of its parts. Open parts that are closed together make one. A cavity
 * joins the smallest solid around it, and whatever stays open joins the largest. `data` has the layout `welded`.
 */
export function objectsOfParts(data: MeshData): Uint32Array {
  if (data.faceParts.length === 0) return new Uint32Array();
  const joined = joinOpenParts(data);
  const shapes = [...shapesOf(data, joined)];
  const solids = shapes
    .filter(([, { rim, volume }]) => rim === 0 && volume > 0)
    .sort(([, a], [, b]) => a.volume - b.volume);
  const open = shapes.filter(([, { rim }]) => rim !== 0);
  const homeOfOpen = (solids.at(-1) ?? open.at(0))?.[0];
  const homes = new Map(
    shapes.map(([object, shape]) => {
      if (shape.rim !== 0) return [object, homeOfOpen];
      if (shape.volume > 0) return [object, object];
      const around = solids.find(([, solid]) => holds(solid, shape))?.[0];
      // The wall around a cavity may have a hole.
      return [object, around ?? (open.some(([, other]) => holds(other, shape)) ? homeOfOpen : object)];
    }),
  );
  return joined.map((object) => homes.get(object) ?? object);
}
