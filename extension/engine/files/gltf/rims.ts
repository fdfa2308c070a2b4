// Exporters cut one surface into several meshes: by material, or to fit indices into 16 bits. Worked on apart, they
// would crack along the cuts, and a repair would take each cut for a hole.
import type { Geometry } from '../scene';

type Surface = Pick<Geometry, 'positions' | 'corners'>;

function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

/** Two independent hashes of each vertex's place. */
function hashesOf({ positions }: Surface): [Int32Array, Int32Array] {
  const bits = new Int32Array(Float32Array.from(positions, (value) => value + 0).buffer); // −0 becomes 0
  const from = (seed: number) =>
    new Int32Array(positions.length / 3).map((_, v) =>
      mix(mix(mix(seed + bits[3 * v]) + bits[3 * v + 1]) + bits[3 * v + 2]),
    );
  return [from(1), from(0x9e3779b9)];
}

/** The edges that more faces run one way than the other: for a hash of each, by how many, with a sign for the way. */
function rimEdgesOf(surfaces: Surface[]): Map<number, number> {
  const edges = new Map<number, number>();
  for (const surface of surfaces) {
    const { corners } = surface;
    const [low, high] = hashesOf(surface);
    const next = (corner: number) => corners[corner % 3 === 2 ? corner - 2 : corner + 1];
    // What comes after a vertex in one face comes before it in the next, so this cancels where its fan is whole.
    const open = new Int32Array(low.length);
    corners.forEach((from, corner) => {
      open[from] += low[next(corner)];
      open[next(corner)] -= low[from];
    });
    corners.forEach((from, corner) => {
      const to = next(corner);
      if (open[from] === 0 || open[to] === 0) return;
      const key = (mix(low[from] + low[to]) >>> 0) + 2 ** 32 * (mix(high[from] + high[to]) >>> 11);
      const count = (edges.get(key) ?? 0) + Math.sign(low[from] - low[to]);
      if (count === 0) edges.delete(key);
      else edges.set(key, count);
    });
  }
  return edges;
}

/** Groups the items whose surfaces, which share a frame, continue each other across an open edge. */
export function joinedAtRims<Item>(items: { item: Item; surfaces: Surface[] }[]): Item[][] {
  const leaders = [...items.keys()];
  const leaderOf = (at: number): number => {
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  const [forward, backward] = [new Map<number, number>(), new Map<number, number>()];
  items.forEach(({ surfaces }, at) => {
    for (const [key, count] of rimEdgesOf(surfaces)) {
      const [same, opposite] = count > 0 ? [forward, backward] : [backward, forward];
      const other = opposite.get(key);
      if (other === undefined) same.set(key, at);
      else leaders[leaderOf(at)] = leaderOf(other);
      opposite.delete(key);
    }
  });
  const groups = new Map<number, Item[]>();
  items.forEach(({ item }, at) => {
    if (!groups.get(leaderOf(at))?.push(item)) groups.set(leaderOf(at), [item]);
  });
  return [...groups.values()];
}
