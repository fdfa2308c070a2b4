// Reads a map as the panel draws it, from the protocol's description of a layer and its tiles.
import type { Layer } from '../../extension/protocol/mesh';
import type { Shape } from '../support/shapes';
import type { Point } from '../support/vectors';

/** The value on a face of triangles, where its corners have those weights. */
export function drawnOn({ faces }: Shape, { domain, values, tiles }: Layer) {
  const tiled = new Map(Array.from(tiles?.triangles ?? [], (triangle, index) => [triangle, index]));
  return (face: number, weights: Point) => {
    const index = tiled.get(face);
    if (index === undefined) {
      if (domain === 'face') return values[face];
      return faces[face].reduce((sum, vertex, k) => sum + weights[k] * values[vertex], 0);
    }
    const apex = Math.floor(tiles.apexes[index] / 2);
    const foot = tiles.apexes[index] - 2 * apex;
    const along = weights[(apex + 2) % 3] + foot * weights[apex];
    const u = along < foot ? along / foot : (1 - along) / (1 - foot);
    const at = [u, Math.min(1, weights[apex] / u || 0)];
    let node = tiles.nodes[2 * index + Number(along >= foot)];
    while (node & 4) {
      const upper = Number(at[node & 1] >= 0.5);
      at[node & 1] = 2 * at[node & 1] - upper;
      node = tiles.nodes[(node >> 3) + upper];
    }
    const [x, y] = at.map((share, axis) => (node & (1 << axis) ? Math.round(2 * share) : 2 * share));
    let sum = 0;
    for (let slot = 0; slot < 9; slot++) {
      const weight =
        Math.max(0, 1 - Math.abs(x - (slot % 3))) * Math.max(0, 1 - Math.abs(y - Math.floor(slot / 3)));
      if (weight > 0) sum += weight * tiles.values[9 * (node >> 3) + slot];
    }
    return sum;
  };
}

/** The largest size of any value that is drawn. */
export function largestDrawn({ values, tiles }: Layer) {
  const tiled = tiles?.values ?? new Float32Array();
  const larger = (most: number, value: number) => Math.max(most, Math.abs(value) || 0);
  return tiled.reduce(larger, values.reduce(larger, 0));
}
