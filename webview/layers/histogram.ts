// How a map's values are spread over the surface. It reads the map as it is drawn, tiles included, at points that
// are even by area, so a large triangle counts for as much as it shows.
import { Triangle, Vector3 } from 'three';
import type { Vec3 } from '../../extension/protocol/mesh';
import type { DisplayMesh, PackedLayer } from '../../extension/protocol/operations/display';
import { valueAt } from './values';

type Drawn = Pick<DisplayMesh, 'positions' | 'triangles'>;

/** A share is then good to about a fifth of a percent. */
const SAMPLES = 40_000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The value on the `index`-th tiled triangle, where its corners have those weights. TILE_VALUE does the same. */
function tileValue(layer: PackedLayer, index: number, weights: Vec3): number {
  const { apexes, nodes, values } = layer.tiles!;
  const [apex, foot] = [Math.floor(apexes[index] / 2), apexes[index] % 2];
  const along = weights[(apex + 2) % 3] + foot * weights[apex];
  const u = along < foot ? along / foot : (1 - along) / (1 - foot);
  const at = [u, Math.min(1, weights[apex] / u || 0)];
  let node = nodes[2 * index + Number(along >= foot)];
  for (let upper; node & 4; node = nodes[(node >> 3) + upper]) {
    upper = Number(at[node & 1] >= 0.5);
    at[node & 1] = 2 * at[node & 1] - upper;
  }
  const [x, y] = at.map((share, axis) => (node & (1 << axis) ? Math.round(2 * share) : 2 * share));
  const tiled = { values, offset: layer.offset, scale: layer.scale };
  let sum = 0;
  for (let slot = 0; slot < 9; slot++) {
    const [dx, dy] = [Math.abs(x - (slot % 3)), Math.abs(y - Math.floor(slot / 3))];
    if (dx < 1 && dy < 1) sum += (1 - dx) * (1 - dy) * valueAt(tiled, 9 * (node >> 3) + slot);
  }
  return sum;
}

function areasOf({ positions, triangles }: Drawn): Float64Array {
  const face = new Triangle(new Vector3(), new Vector3(), new Vector3());
  return new Float64Array(triangles.length / 3).map((_, t) => {
    face.a.fromArray(positions, 3 * triangles[3 * t]);
    face.b.fromArray(positions, 3 * triangles[3 * t + 1]);
    face.c.fromArray(positions, 3 * triangles[3 * t + 2]);
    return face.getArea();
  });
}

/** The map's values at even points of the surface, or at a cloud's points. NaN where it has none. */
export function sampleMap(drawn: Drawn, layer: PackedLayer): number[] {
  const { triangles } = drawn;
  if (triangles.length === 0) {
    const count = Math.min(layer.values.length, SAMPLES);
    return Array.from({ length: count }, (_, i) =>
      valueAt(layer, Math.floor((i * layer.values.length) / count)),
    );
  }
  const tiled = new Map(Array.from(layer.tiles?.triangles ?? [], (triangle, index) => [triangle, index]));
  const valueOn = (t: number, weights: Vec3) => {
    if (tiled.has(t)) return tileValue(layer, tiled.get(t)!, weights);
    if (layer.domain === 'face') return valueAt(layer, t);
    return weights.reduce((sum, weight, k) => sum + weight * valueAt(layer, triangles[3 * t + k]), 0);
  };
  const areas = areasOf(drawn);
  const each = areas.reduce((sum, area) => sum + area, 0) / SAMPLES;
  const values: number[] = [];
  let before = 0;
  areas.forEach((area, t) => {
    for (let place; (place = (values.length + 0.5) * each - before) < area && each > 0;) {
      const [depth, across] = [Math.sqrt(Math.max(0, place) / area) || 0, (values.length * GOLDEN) % 1];
      values.push(valueOn(t, [1 - depth, depth * (1 - across), depth * across]));
    }
    before += area;
  });
  return values;
}
