// Meshes whose answers are known. Closed ones face outward.
import { add, type Point, scale, unit } from './vectors';

export interface Shape {
  points: Point[];
  faces: number[][];
}

export function quadCube(corner: Point = [0, 0, 0], size = 1): Shape {
  return {
    points: [0, 1, 2, 3, 4, 5, 6, 7].map((i) => add(corner, scale([i & 1, (i >> 1) & 1, i >> 2], size))),
    faces: [
      [0, 2, 3, 1],
      [4, 5, 7, 6],
      [0, 1, 5, 4],
      [2, 6, 7, 3],
      [0, 4, 6, 2],
      [1, 3, 7, 5],
    ],
  };
}

export const cube = (corner?: Point, size?: number) => fanned(quadCube(corner, size));

/** Of radius 1, with 8 × 4^levels triangles. */
export function sphere(levels: number): Shape {
  const points: Point[] = [
    [1, 0, 0],
    [-1, 0, 0],
    [0, 1, 0],
    [0, -1, 0],
    [0, 0, 1],
    [0, 0, -1],
  ];
  let faces = [
    [0, 2, 4],
    [2, 1, 4],
    [1, 3, 4],
    [3, 0, 4],
    [2, 0, 5],
    [1, 2, 5],
    [3, 1, 5],
    [0, 3, 5],
  ];
  for (let level = 0; level < levels; level++) {
    const middles = new Map<number, number>();
    const middle = (a: number, b: number) => {
      const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
      if (!middles.has(key)) middles.set(key, points.push(unit(add(points[a], points[b]))) - 1);
      return middles.get(key)!;
    };
    faces = faces.flatMap(([a, b, c]) => {
      const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
      return [
        [a, ab, ca],
        [b, bc, ab],
        [c, ca, bc],
        [ab, bc, ca],
      ];
    });
  }
  return { points, faces };
}

/** About the z axis, with a centre line of radius 1. */
export function torus(around: number, across: number, tube = 0.35): Shape {
  const at = (i: number, j: number) => (i % around) * across + (j % across);
  const shape: Shape = { points: [], faces: [] };
  for (let i = 0; i < around; i++) {
    for (let j = 0; j < across; j++) {
      const [u, v] = [(2 * Math.PI * i) / around, (2 * Math.PI * j) / across];
      const radius = 1 + tube * Math.cos(v);
      shape.points.push([radius * Math.cos(u), radius * Math.sin(u), tube * Math.sin(v)]);
      shape.faces.push([at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
    }
  }
  return fanned(shape);
}

export const fanned = ({ points, faces }: Shape): Shape => ({
  points,
  faces: faces.flatMap((face) => face.slice(2).map((vertex, i) => [face[0], face[i + 1], vertex])),
});

export const moved = (shape: Shape, move: (point: Point) => Point): Shape => ({
  ...shape,
  points: shape.points.map(move),
});

export const reversed = (shape: Shape): Shape => ({
  ...shape,
  faces: shape.faces.map((face) => [...face].reverse()),
});

export const keepFaces = (shape: Shape, keep: (corners: Point[], face: number) => boolean): Shape => ({
  ...shape,
  faces: shape.faces.filter((face, i) =>
    keep(
      face.map((vertex) => shape.points[vertex]),
      i,
    ),
  ),
});

/** Each face with vertices of its own, as in an STL file. */
export function unwelded(shape: Shape): Shape {
  const points: Point[] = [];
  return {
    points,
    faces: shape.faces.map((face) => face.map((vertex) => points.push(shape.points[vertex]) - 1)),
  };
}

export function merge(...shapes: Shape[]): Shape {
  return shapes.reduce((all, { points, faces }) => ({
    points: all.points.concat(points),
    faces: all.faces.concat(faces.map((face) => face.map((vertex) => vertex + all.points.length))),
  }));
}

export const objText = ({ points, faces }: Shape) =>
  [
    ...points.map((point) => `v ${point.join(' ')}\n`),
    ...faces.map((face) => `f ${face.map((vertex) => vertex + 1).join(' ')}\n`),
  ].join('');
