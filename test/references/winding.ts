import type { Shape } from '../support/shapes';
import type { Point } from '../support/vectors';

/** The plain sum of the triangles' solid angles (Van Oosterom and Strackee 1983), in double precision. */
export function referenceWinding({ points, faces }: Shape, queries: Point[]): number[] {
  return sumOfSolidAngles(
    new Float64Array(faces.flatMap((face) => face.flatMap((vertex) => points[vertex]))),
    queries,
  );
}

/** The same, from nine coordinates a triangle. */
export function sumOfSolidAngles(corners: Float32Array | Float64Array, queries: Point[]): number[] {
  return queries.map(([x, y, z]) => {
    let sum = 0;
    for (let i = 0; i < corners.length; i += 9) {
      const ax = corners[i] - x,
        ay = corners[i + 1] - y,
        az = corners[i + 2] - z;
      const bx = corners[i + 3] - x,
        by = corners[i + 4] - y,
        bz = corners[i + 5] - z;
      const cx = corners[i + 6] - x,
        cy = corners[i + 7] - y,
        cz = corners[i + 8] - z;
      const a = Math.sqrt(ax * ax + ay * ay + az * az);
      const b = Math.sqrt(bx * bx + by * by + bz * bz);
      const c = Math.sqrt(cx * cx + cy * cy + cz * cz);
      const volume = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
      const dots =
        (ax * bx + ay * by + az * bz) * c +
        (bx * cx + by * cy + bz * cz) * a +
        (cx * ax + cy * ay + cz * az) * b;
      sum += Math.atan2(volume, a * b * c + dots);
    }
    return sum / (2 * Math.PI);
  });
}

/** The centre of a grid's cell, by its place in C order. */
export function cellCentre({ min, max }: { min: Point; max: Point }, size: Point, cell: number): Point {
  const index = [
    Math.floor(cell / (size[1] * size[2])),
    Math.floor(cell / size[2]) % size[1],
    cell % size[2],
  ];
  return index.map((i, axis) => min[axis] + (max[axis] - min[axis]) * ((i + 0.5) / size[axis])) as Point;
}
