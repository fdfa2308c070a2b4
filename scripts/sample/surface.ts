// By file, since the package's root warns when it is required from CommonJS.
import { CatmullRomCurve3 } from 'three/src/extras/curves/CatmullRomCurve3.js';
import { Color } from 'three/src/math/Color.js';
import { Vector3 } from 'three/src/math/Vector3.js';

export { CatmullRomCurve3, Color, Vector3 };

export interface Point {
  position: Vector3;
  colour: Color;
}

export interface Surface {
  points: Point[];
  triangles: [number, number, number][];
}

/** A round flaw, with its centre and radius in grid cells. */
export interface Flaw {
  kind: 'hole' | 'flipped';
  column: number;
  row: number;
  radius: number;
}

export const smoothstep = (from: number, to: number, x: number): number => {
  const t = Math.min(1, Math.max(0, (x - from) / (to - from)));
  return t * t * (3 - 2 * t);
};

/** A smooth curve through points of the xy plane. */
export const spline = (...points: [number, number][]): CatmullRomCurve3 =>
  new CatmullRomCurve3(points.map(([x, y]) => new Vector3(x, y, 0)));

/** Bends the grid around a flaw, so that its square of cells becomes a disc. */
function roundOff([column, row]: [number, number], flaw: Flaw): [number, number] {
  const [x, y] = [column - flaw.column, row - flaw.row];
  const square = Math.max(Math.abs(x), Math.abs(y));
  if (square === 0) return [column, row];
  const pull = (1 - square / Math.hypot(x, y)) * (1 - smoothstep(flaw.radius, 2 * flaw.radius, square));
  return [column - pull * x, row - pull * y];
}

/**
 * A closed surface, but for its flaws, from a grid that wraps around in `angle` and shrinks to a pole at
 * `t` = 0 and 1. It faces outward where `angle` runs counter-clockwise as seen from the second pole.
 */
export function closedGrid(
  columns: number,
  rows: number,
  pointAt: (angle: number, t: number) => Point,
  flaws: Flaw[] = [],
): Surface {
  const points = [pointAt(0, 0)];
  for (let row = 1; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = flaws.reduce(roundOff, [column, row]);
      points.push(pointAt((2 * Math.PI * x) / columns, y / rows));
    }
  }
  points.push(pointAt(0, 1));

  const index = (column: number, row: number) =>
    row === 0 ? 0 : row === rows ? points.length - 1 : 1 + (row - 1) * columns + (column % columns);
  const triangles: Surface['triangles'] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const flaw = flaws.find(
        (f) => Math.max(Math.abs(column + 0.5 - f.column), Math.abs(row + 0.5 - f.row)) < f.radius,
      );
      if (flaw?.kind === 'hole') continue;
      const [a, c] = [index(column, row), index(column + 1, row + 1)];
      let [b, d] = [index(column + 1, row), index(column, row + 1)];
      if (flaw) [b, d] = [d, b];
      if (a !== b && b !== c) triangles.push([a, b, c]);
      if (a !== d && d !== c) triangles.push([a, c, d]);
    }
  }
  return { points, triangles };
}

export function insideOut({ points, triangles }: Surface): Surface {
  return { points, triangles: triangles.map(([a, b, c]) => [a, c, b]) };
}

export function merge(...surfaces: Surface[]): Surface {
  return surfaces.reduce((all, next) => {
    const n = all.points.length;
    const shifted: Surface['triangles'] = next.triangles.map(([a, b, c]) => [a + n, b + n, c + n]);
    return { points: all.points.concat(next.points), triangles: all.triangles.concat(shifted) };
  });
}
