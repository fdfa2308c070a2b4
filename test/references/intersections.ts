// Self-intersections by brute force in integers, with no orientation tests: one triangle is clipped to the other,
// and what is left is compared with what they share.
import type { Shape } from '../support/shapes';

/** x, y, z and a positive denominator. */
type Exact = [bigint, bigint, bigint, bigint];
/** Its dot product with a point is not negative on the side that is kept. */
type Plane = Exact;

const AXES = [0, 1, 2];

/** Every coordinate times one power of two. */
function toIntegers(points: number[][]): Exact[] {
  let shift = 0;
  for (const value of points.flat()) while (!Number.isInteger(value * 2 ** shift)) shift++;
  return points.map((point) => [...point.map((value) => BigInt(value * 2 ** shift)), 1n] as Exact);
}

const minus = (a: Exact, b: Exact) => AXES.map((k) => a[k] * b[3] - b[k] * a[3]);
const cross = (a: bigint[], b: bigint[]) =>
  AXES.map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
const dot = (a: bigint[], b: bigint[]) => a.reduce((sum, value, k) => sum + value * b[k], 0n);
const isZero = (vector: bigint[]) => vector.every((value) => value === 0n);
const planeThrough = (normal: bigint[], point: Exact) => [...normal, -dot(normal, point)] as Plane;
const normalOf = ([a, b, c]: Exact[]) => cross(minus(b, a), minus(c, a));

/** The five half-spaces whose common part is the triangle. */
function planesOf(corners: Exact[]): Plane[] {
  const normal = normalOf(corners);
  const sides = corners.map((from, k) =>
    planeThrough(cross(normal, minus(corners[(k + 1) % 3], from)), from),
  );
  const back = normal.map((value) => -value);
  return [planeThrough(normal, corners[0]), planeThrough(back, corners[0]), ...sides];
}

function clip(polygon: Exact[], plane: Plane): Exact[] {
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [start, end] = [dot(plane, from), dot(plane, to)];
    const kept = start >= 0n ? [from] : [];
    if (start * end >= 0n) return kept;
    const sign = start > 0n ? 1n : -1n;
    return [...kept, from.map((value, k) => sign * (start * to[k] - end * value)) as Exact];
  });
}

/** Pairs of the shape's triangles, by index, and those that were left out. */
export function intersectionsOf({ points, faces }: Shape) {
  const exact = toIntegers(points);
  const seen = new Set<string>();
  const result = { pairs: [] as [number, number][], degenerate: 0, duplicate: 0 };
  const triangles = faces.flatMap((face, index) => {
    const corners = face.map((vertex) => exact[vertex]);
    const names = corners.map(String);
    const key = [...names].sort().join(' ');
    const [degenerate, duplicate] = [isZero(normalOf(corners)), new Set(names).size === 3 && seen.has(key)];
    seen.add(key);
    result.degenerate += Number(degenerate);
    result.duplicate += Number(duplicate);
    return degenerate || duplicate ? [] : [{ index, corners, names, planes: planesOf(corners), face }];
  });
  const isBefore = (a: number[], b: number[]) =>
    [0, 1, 2].some((axis) => a.every((u) => b.every((v) => points[u][axis] < points[v][axis])));
  for (const [i, a] of triangles.entries()) {
    for (const b of triangles.slice(i + 1)) {
      if (isBefore(a.face, b.face) || isBefore(b.face, a.face)) continue;
      const [first, second] = a.corners.filter((_, k) => b.names.includes(a.names[k]));
      const isShared = (point: Exact) =>
        first && isZero(second ? cross(minus(point, first), minus(second, first)) : minus(point, first));
      if (!b.planes.reduce(clip, a.corners).every(isShared)) result.pairs.push([a.index, b.index]);
    }
  }
  return result;
}
