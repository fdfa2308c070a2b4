// USD's shapes that have only sizes, as polygons.
import type { Prim } from './prim';

export interface Polygons {
  points: number[][];
  faces: number[][];
}

/** Of a full turn. A chord then strays 0.2% of the radius. */
const SEGMENTS = 48;

/** Turns a profile of radii and heights about Z. It runs upward, and a radius of 0 is a single point. */
function lathe(profile: number[][]): Polygons {
  const points: number[][] = [];
  const rings = profile.map(([radius, height]) =>
    Array.from({ length: radius === 0 ? 1 : SEGMENTS }, (_, k) => {
      const angle = (2 * Math.PI * k) / SEGMENTS;
      return points.push([radius * Math.cos(angle), radius * Math.sin(angle), height]) - 1;
    }),
  );
  const walls = rings.slice(1).flatMap((above, below) =>
    Array.from({ length: SEGMENTS }, (_, k) => {
      const at = (ring: number[], step: number) => ring[(k + step) % ring.length];
      return [...new Set([at(rings[below], 0), at(rings[below], 1), at(above, 1), at(above, 0)])];
    }),
  );
  return {
    points,
    faces: [rings[0].toReversed(), ...walls, rings.at(-1)!].filter((face) => face.length > 2),
  };
}

/** From the equator at `height` to the pole on that `side`. */
const dome = (radius: number, height: number, side: number) =>
  Array.from({ length: SEGMENTS / 4 + 1 }, (_, k) => {
    const angle = (2 * Math.PI * k) / SEGMENTS;
    return [k === SEGMENTS / 4 ? 0 : radius * Math.cos(angle), side * (height + radius * Math.sin(angle))];
  });

const capsule = (below: number, above: number, half: number) =>
  lathe([...dome(below, half, -1).reverse(), ...dome(above, half, 1).slice(half === 0 ? 1 : 0)]);

const box = (half: number): Polygons => ({
  points: [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => [1, 2, 4].map((bit) => (corner & bit ? half : -half))),
  faces: ['0231', '4576', '0154', '2673', '0462', '1375'].map((face) => [...face].map(Number)),
});

/** The sizes that a file leaves out are the schema's. */
function upright(prim: Prim): Polygons | undefined {
  const size = (name: string, otherwise: number) => prim.numbers(name)?.[0] ?? otherwise;
  const [type] = prim.type.split('_');
  const radius = size('radius', type === 'Capsule' ? 0.5 : 1);
  const [below, above] = [size('radiusBottom', radius), size('radiusTop', type === 'Cone' ? 0 : radius)];
  const half = size('height', type === 'Capsule' ? 1 : 2) / 2;
  if (type === 'Cube') return box(size('size', 2) / 2);
  if (type === 'Sphere') return capsule(radius, radius, 0);
  if (type === 'Capsule') return capsule(below, above, half);
  if (type === 'Cylinder' || type === 'Cone')
    return lathe([below, above].map((each, end) => [each, end ? half : -half]));
  if (type !== 'Plane') return undefined;
  const sides = [size('width', 2) / 2, size('length', 2) / 2];
  const [x, y] = (prim.text('axis') ?? 'Z') === 'Z' ? sides : sides.reverse();
  return { points: [0, 1, 2, 3].map((k) => [k % 3 ? x : -x, k > 1 ? y : -y, 0]), faces: [[0, 1, 2, 3]] };
}

export function primitiveOf(prim: Prim): Polygons | undefined {
  const shape = upright(prim);
  const turns = 2 - 'XYZ'.indexOf(prim.text('axis') ?? 'Z');
  return (
    shape && {
      ...shape,
      points: shape.points.map((point) => point.map((_, axis) => point[(axis + turns) % 3])),
    }
  );
}
