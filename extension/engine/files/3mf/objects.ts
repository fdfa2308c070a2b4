// Each object of a 3MF file must be a solid of its own. A mesh's parts need not be: the groups of an OBJ file
// may be patches of one surface, and so are parts that crossed each other and were made one solid.
import type { MeshData } from '../../../protocol/mesh-data';

/** Of an edge with a direction. The constants are those of MurmurHash3's last step. */
function hashOf(from: number, to: number): number {
  let hash = Math.imul(from, 0x9e3779b1) + to;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) + from;
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/**
 * For each part, a sum to which an edge adds its hash and its reverse takes it away. So it is zero for a closed
 * part, and for an open one with odds of one in four billion.
 */
function rimSums({ corners, parts, faceParts }: MeshData): Int32Array {
  const sums = new Int32Array(parts.length);
  corners.forEach((from, corner) => {
    const to = corners[corner % 3 === 2 ? corner - 2 : corner + 1];
    sums[faceParts[Math.floor(corner / 3)]] += hashOf(from, to) - hashOf(to, from);
  });
  return sums;
}

/**
 * `faceParts`, with open parts that touch and are closed together made one. Undefined where there are none.
 * `data` has the layout `welded`.
 */
export function joinOpenParts(data: MeshData): Uint32Array | undefined {
  const { positions, corners, parts, faceParts } = data;
  if (faceParts.length === 0) return undefined;
  const sums = rimSums(data);
  const parents = Uint32Array.from(parts.keys());
  const rootOf = (part: number): number => {
    while (parents[part] !== part) part = parents[part] = parents[parents[part]];
    return part;
  };
  const openPartAt = new Int32Array(positions.length / 3).fill(-1);
  corners.forEach((vertex, corner) => {
    const part = faceParts[Math.floor(corner / 3)];
    if (sums[part] === 0) return;
    if (openPartAt[vertex] < 0) openPartAt[vertex] = part;
    const [a, b] = [rootOf(part), rootOf(openPartAt[vertex])];
    parents[Math.max(a, b)] = Math.min(a, b);
  });

  const totals = new Int32Array(parts.length);
  sums.forEach((sum, part) => (totals[rootOf(part)] += sum));
  const objects = parts.map((_, part) => (totals[rootOf(part)] === 0 ? rootOf(part) : part));
  return objects.some((object, part) => object !== part) ? faceParts.map((part) => objects[part]) : undefined;
}
