// High-boost filtering as docs/methods/enhance.md states it, serially and in double precision. It has no guard
// against flips, and needs a welded shape of triangles.
import type { Shape } from '../support/shapes';
import { add, cross, dot, length, type Point, scale, subtract, unit } from '../support/vectors';

const sum = (vectors: Point[]) => vectors.reduce(add, [0, 0, 0]);
const squaredGap = (a: Point, b: Point) => dot(subtract(a, b), subtract(a, b));

export function highBoost({ points, faces }: Shape, boost: number): Point[] {
  const areaVectors = (at: Point[]) =>
    faces.map(([a, b, c]) => cross(subtract(at[b], at[a]), subtract(at[c], at[a])));
  const normals = areaVectors(points).map(unit);
  const areas = areaVectors(points).map((vector) => length(vector) / 2);
  const centroids = faces.map((face) => scale(sum(face.map((v) => points[v])), 1 / 3));
  const sides = faces.flatMap((face) => face.map((v, k) => subtract(points[v], points[face[(k + 1) % 3]])));
  const meanEdge = sides.reduce((total, side) => total + length(side), 0) / sides.length;
  const facesAt = points.map((): number[] => []);
  faces.forEach((face, f) => face.forEach((v) => facesAt[v].push(f)));
  const neighbours = faces.map((face) => face.flatMap((v) => facesAt[v]));

  let smooth = normals;
  for (let pass = 0; pass < 100; pass++) {
    const weighted = smooth.map((normal, f) => scale(normal, areas[f]));
    smooth = neighbours.map((around) =>
      scale(sum(around.map((g) => weighted[g])), 1 / around.reduce((total, g) => total + areas[g], 0)),
    );
  }
  const boosted = normals.map((n, f) => {
    const alpha = boost * Math.min(length(smooth[f]) / 0.3, 1);
    return unit(subtract(scale(n, 1 + alpha), scale(unit(smooth[f]), alpha)));
  });
  const wanted = neighbours.map((around, f) => {
    const weights = around.map(
      (g) =>
        areas[g] *
        Math.exp(-squaredGap(centroids[f], centroids[g]) / (2 * meanEdge ** 2)) *
        Math.exp(-squaredGap(boosted[f], boosted[g]) / (2 * 0.35 ** 2)),
    );
    const change = sum(around.map((g, i) => scale(subtract(boosted[g], normals[g]), weights[i])));
    return unit(add(normals[f], scale(change, 1 / weights.reduce((a, b) => a + b))));
  });

  let now = points;
  for (let step = 0; step < 100; step++) {
    const slopes = points.map((): Point => [0, 0, 0]);
    const stiffness = points.map(() => 0);
    areaVectors(now).forEach((vector, f) => {
      faces[f].forEach((v, k) => {
        const side = subtract(now[faces[f][(k + 2) % 3]], now[faces[f][(k + 1) % 3]]);
        slopes[v] = add(slopes[v], cross(subtract(unit(vector), wanted[f]), side));
        stiffness[v] += dot(side, side) / length(vector);
      });
    });
    now = now.map((point, v) => {
      const move = scale(slopes[v], -0.5 / stiffness[v]);
      return length(move) > 1e-5 * meanEdge ? add(point, move) : point;
    });
  }
  return now;
}
