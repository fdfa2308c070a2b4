// Meshes with very many holes, shells or rim edges, and far outliers to put beside them.
import { cube, fanned, keepFaces, merge, moved, reversed, type Shape, sphere, torus } from './shapes';
import { add, type Point, scale } from './vectors';

/** As `merge`, in linear time. */
function mergeAll(shapes: Shape[]): Shape {
  const all: Shape = { points: [], faces: [] };
  for (const { points, faces } of shapes) {
    for (const face of faces) all.faces.push(face.map((vertex) => vertex + all.points.length));
    for (const point of points) all.points.push(point);
  }
  return all;
}

/** A torus that lacks one triangle in 18. No two holes touch. */
export const sieve = (around: number, across: number) =>
  keepFaces(torus(3 * around, 3 * across), (_, face) => {
    const [row, column] = [Math.floor(face / (6 * across)), face % (6 * across)];
    return row % 3 !== 1 || column % 6 !== 2;
  });

/** Vertex 0 of a sieve is on its outer equator and on no rim, so the spike crosses nothing. */
export const withStray = (shape: Shape, far: number): Shape => ({
  ...shape,
  points: shape.points.map((point, i) => (i === 0 ? [far, 0.1 * far, 0.2 * far] : point)),
});

/** With a small tetrahedron beside it, one of whose corners has strayed. */
export const besideStray = (shape: Shape, far: number) =>
  mergeAll([
    shape,
    {
      points: [
        [-3, 0, 0],
        [-3, 0.01, 0],
        [-3, 0, 0.01],
        [-far, -0.1 * far, -0.2 * far],
      ],
      faces: [
        [0, 1, 2],
        [1, 0, 3],
        [2, 1, 3],
        [0, 2, 3],
      ],
    },
  ]);

/** With a square at z = −1 that reaches `far` each way. */
export const onGround = (shape: Shape, far: number) =>
  merge(
    shape,
    fanned({
      points: [
        [-far, -far, -1],
        [far, -far, -1],
        [far, far, -1],
        [-far, far, -1],
      ],
      faces: [[0, 1, 2, 3]],
    }),
  );

/** From radius 2 down towards 1. With `hollow`, every other one faces inward, and the whole is sound. */
export const nested = (count: number, hollow: boolean, shell = sphere(2)) =>
  mergeAll(
    Array.from({ length: count }, (_, i) =>
      moved(hollow && i % 2 ? reversed(shell) : shell, (point) => scale(point, 2 - i / count)),
    ),
  );

export const cubesInRow = (count: number, step: Point) =>
  mergeAll(Array.from({ length: count }, (_, i) => cube(scale(step, i))));

const BORE = { sides: 16, radius: 0.3, depth: 0.5 };

/** Of a plate with this many bores, once it has a top. */
export const plateVolume = (bores: number) =>
  bores * BORE.depth * (1 - (BORE.sides / 2) * BORE.radius ** 2 * Math.sin((2 * Math.PI) / BORE.sides));

/** A plate of unit cells with a bore through each. It has its bottom and all its walls, but no top. */
export function toplessPlate(columns: number, rows: number): Shape {
  const { sides, radius, depth } = BORE;
  const shape: Shape = { points: [], faces: [] };
  const at = (x: number, y: number, z = 0) => shape.points.push([x, y, z]) - 1;
  const wall = (a: Point, b: Point) =>
    shape.faces.push([at(...a), at(...b), at(...add(b, [0, 0, depth])), at(...add(a, [0, 0, depth]))]);
  for (let x = 0; x < columns; x++) {
    for (let y = 0; y < rows; y++) {
      const corners: Point[] = [
        [x + 1, y + 1, 0],
        [x, y + 1, 0],
        [x, y, 0],
        [x + 1, y, 0],
      ];
      const onBore = (i: number): Point => {
        const angle = (2 * Math.PI * (i % sides)) / sides;
        return [x + 0.5 + radius * Math.cos(angle), y + 0.5 + radius * Math.sin(angle), 0];
      };
      for (let i = 0; i < sides; i++) {
        wall(onBore(i + 1), onBore(i));
        shape.faces.push(
          [onBore(i), onBore(i + 1), corners[Math.floor((4 * i) / sides)]].map((p) => at(...p)),
        );
      }
      [y === rows - 1, x === 0, y === 0, x === columns - 1].forEach((isOutside, k) => {
        const [from, to] = [corners[k], corners[(k + 1) % 4]];
        shape.faces.push([onBore(((k + 1) * sides) / 4), to, from].map((p) => at(...p)));
        if (isOutside) wall(from, to);
      });
    }
  }
  return fanned(shape);
}

/** The wall of a tube of radius 1, whose two rims rise and fall `waves` times. */
export function wavyTube(edges: number, waves = 12, height = 0.1): Shape {
  const shape: Shape = { points: [], faces: [] };
  for (let i = 0; i < edges; i++) {
    const angle = (2 * Math.PI * i) / edges;
    const [x, y, z] = [Math.cos(angle), Math.sin(angle), height * Math.sin(waves * angle)];
    const next = (i + 1) % edges;
    shape.points.push([x, y, z], [x, y, z + 1]);
    shape.faces.push([2 * i, 2 * next, 2 * next + 1], [2 * i, 2 * next + 1, 2 * i + 1]);
  }
  return shape;
}
