import type { Shape } from '../support/shapes';
import { add, cross, dot, length, type Point, scale, subtract, unit } from '../support/vectors';

/** Newell's sum, which for triangles and quads equals the cross product of their sides or diagonals. */
function areaVector(corners: Point[]): Point {
  const relative = corners.map((corner) => subtract(corner, corners[0]));
  return relative.reduce(
    (sum, corner, i) => add(sum, cross(corner, relative[(i + 1) % corners.length])),
    [0, 0, 0],
  );
}

export const referenceFaceNormals = ({ points, faces }: Shape) =>
  faces.map((face) => unit(areaVector(face.map((vertex) => points[vertex]))));

/** For convex faces. */
export function referenceVertexNormals(
  { points, faces }: Shape,
  weight: 'uniform' | 'area' | 'angle',
): Point[] {
  const sums = new Map<string, Point>();
  for (const face of faces) {
    const corners = face.map((vertex) => points[vertex]);
    const vector = areaVector(corners);
    corners.forEach((corner, i) => {
      const [out, back] = [corners[(i + 1) % face.length], corners.at(i - 1)!].map((end) =>
        unit(subtract(end, corner)),
      );
      const share = { uniform: 1, area: length(vector), angle: Math.acos(dot(out, back)) }[weight];
      sums.set(String(corner), add(sums.get(String(corner)) ?? [0, 0, 0], scale(unit(vector), share)));
    });
  }
  return points.map((point) => unit(sums.get(String(point)) ?? [0, 0, 0]));
}
