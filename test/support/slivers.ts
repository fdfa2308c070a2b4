// Shapes of long, thin triangles, as CAD programs export them.
import { fanned, moved, type Shape } from './shapes';
import { dot, type Point } from './vectors';

export const CYLINDER_HEIGHT = 4;

const ring = (count: number, z: number, radiusAt: (corner: number) => number = () => 1) =>
  Array.from({ length: count }, (_, i): Point => {
    const angle = (2 * Math.PI * i) / count;
    return [radiusAt(i) * Math.cos(angle), radiusAt(i) * Math.sin(angle), z];
  });

/** Of radius 1, standing on z = 0, with about `triangles`. Each cap is a fan from its centre or from a corner. */
export function fannedCylinder(triangles: number, from: 'centre' | 'corner' = 'centre'): Shape {
  const count = triangles / 4;
  const points = [...ring(count, 0), ...ring(count, CYLINDER_HEIGHT)];
  const around = Array.from({ length: count }, (_, i) => i);
  const next = (i: number) => (i + 1) % count;
  const sides = around.map((i) => [i, next(i), count + next(i), count + i]);
  if (from === 'corner')
    return fanned({ points, faces: [...sides, around.toReversed(), around.map((i) => count + i)] });
  const caps = around.flatMap((i) => [
    [2 * count, next(i), i],
    [2 * count + 1, count + i, count + next(i)],
  ]);
  return fanned({ points: [...points, [0, 0, 0], [0, 0, CYLINDER_HEIGHT]], faces: [...sides, ...caps] });
}

/** One polygon in z = 0, whose teeth reach from radius 0.8 to 1 however many they are. */
export function gear(corners: number): Shape {
  const points = ring(corners, 0, (i) => (i % 4 < 2 ? 1 : 0.8));
  return { points, faces: [points.map((_, i) => i)] };
}

export const FAR = 1e9;

/** Pulls the first corner of a cylinder or a gear straight outward, so that its spike crosses nothing. */
export const stray = ({ points, faces }: Shape): Shape => ({ points: points.with(0, [FAR, 0, 0]), faces });

/** The rows of a rotation that leaves no axis near another. */
const TILT: Point[] = [
  [2 / 3, -1 / 3, 2 / 3],
  [2 / 3, 2 / 3, -1 / 3],
  [-1 / 3, 2 / 3, 2 / 3],
];

export const tilt = (point: Point) => TILT.map((row) => dot(row, point)) as Point;
export const tilted = (shape: Shape) => moved(shape, tilt);
