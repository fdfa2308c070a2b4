import { fanned, type Shape } from '../support/shapes';
import { cross, type Point, subtract } from '../support/vectors';

/** The unit square in cells × cells quads, facing +z. */
export function quadSheet(cells: number, height: (x: number, y: number) => number = () => 0): Shape {
  const shape: Shape = { points: [], faces: [] };
  for (let j = 0; j <= cells; j++) {
    for (let i = 0; i <= cells; i++) {
      const at = shape.points.push([i / cells, j / cells, height(i / cells, j / cells)]) - 1;
      if (i < cells && j < cells) shape.faces.push([at, at + 1, at + cells + 2, at + cells + 1]);
    }
  }
  return shape;
}

export const sheet = (...args: Parameters<typeof quadSheet>) => fanned(quadSheet(...args));

/** Each triangle's normal, twice its area long. */
export const areaVectors = ({ points, faces }: Shape): Point[] =>
  faces.map(([a, b, c]) => cross(subtract(points[b], points[a]), subtract(points[c], points[a])));
