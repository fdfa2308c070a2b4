// Very many holes, shells or rim edges, and outliers that dwarf the rest.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { objectsOf } from '../io/3mf/projects';
import { assertFields, SOUND } from '../ops/flawed';
import {
  besideStray,
  cubesInRow,
  nested,
  onGround,
  plateVolume,
  sieve,
  toplessPlate,
  wavyTube,
  withStray,
} from '../support/crowded-shapes';
import type { Bound } from '../support/engine';
import { scratchFolder } from '../support/files';
import { type Shape, sphere } from '../support/shapes';
import { tilt, tilted } from '../support/slivers';
import { assertClose, cross, dot, length, type Point } from '../support/vectors';
import { type Awkward, cliff } from './cliff';

/** Two whole numbers whose product is `count`, as alike as can be. */
function sidesFor(count: number): [number, number] {
  let shorter = Math.floor(Math.sqrt(count));
  while (count % shorter !== 0) shorter--;
  return [count / shorter, shorter];
}

/** As a 3MF with an object for each cube, and one for whatever follows them. */
function openAsObjects({ open }: Bound, { points, faces }: Shape) {
  const objects = Array.from({ length: Math.ceil(faces.length / 12) }, (_, i) => ({
    points: points.slice(8 * i, 8 * i + 8),
    faces: faces.slice(12 * i, 12 * i + 12).map((face) => face.map((vertex) => vertex - 8 * i)),
  }));
  const path = join(scratchFolder(), 'cubes.3mf');
  writeFileSync(path, objectsOf(...objects));
  return open(path);
}

const inspect = ({ run, mesh }: Awkward) => run('inspect', { mesh });
const repair = ({ run, mesh }: Awkward) => run('repair', { mesh });

const stray = (shape: Shape) => withStray(shape, 1e9);
const HOLES = {
  size: 2000,
  make: (size: number) => sieve(...sidesFor(size)),
  variants: { tilted, stray, ground: (shape: Shape) => onGround(shape, 1e6) },
};
const TILTED_OR_STRAY = { tilted, stray: (shape: Shape) => besideStray(shape, 1e9) };
const soundBut = (variant: string) => ({ ...SOUND, strayVertices: Number(variant === 'stray') });
const SHELL_FACES = sphere(2).faces.length;

export const CROWD_CLIFFS = [
  cliff({
    ...HOLES,
    name: 'inspect many holes',
    run: inspect,
    check: ({ inspection }, { size, variant }) =>
      assertFields(inspection, {
        holes: size + Number(variant === 'ground'),
        strayVertices: Number(variant === 'stray'),
        roundingCracks: 0,
        degenerateTriangles: 0,
        selfIntersections: 0,
      }),
  }),
  cliff({
    ...HOLES,
    name: 'repair many holes',
    run: repair,
    async check({ mesh, steps }, { run, size, variant }) {
      assert.equal(steps.fillHoles, size + Number(variant === 'stray'));
      const { inspection } = await run('inspect', { mesh: mesh.id });
      // The ground's outline stays open.
      assertFields(
        inspection,
        variant === 'ground' ? { holes: 1, components: 2, selfIntersections: 0 } : SOUND,
      );
      if (variant !== 'ground') assertClose(inspection.volume!, 2 * Math.PI ** 2 * 0.35 ** 2, 0.01);
    },
  }),
  cliff({
    name: 'inspect nested shells',
    size: 100,
    make: (size) => nested(size, false),
    variants: { tilted, stray },
    run: inspect,
    check({ inspection }, { size }) {
      assertFields(inspection, { components: size, selfIntersections: 0, insideOutFaces: 0 });
      assert.equal(inspection.buriedFaces, (size - 1) * SHELL_FACES);
    },
  }),
  cliff({
    name: 'inspect nested cavities',
    size: 100,
    make: (size) => nested(size, true),
    variants: TILTED_OR_STRAY,
    run: inspect,
    check: ({ inspection }, { size, variant }) =>
      assertFields(inspection, { ...soundBut(variant), cavities: size / 2 }),
  }),
  cliff({
    name: 'inspect copies of a cube',
    size: 300,
    make: (size) => cubesInRow(size, [0, 0, 0]),
    variants: TILTED_OR_STRAY,
    run: inspect,
    check: ({ inspection }, { size }) =>
      assertFields(inspection, {
        duplicateTriangles: 12 * (size - 1),
        buriedFaces: 12 * size,
        selfIntersections: 0,
      }),
  }),
  cliff({
    name: 'solidify copies of a cube',
    size: 300,
    make: (size) => cubesInRow(size, [0, 0, 0]),
    variants: { tilted },
    run: ({ run, mesh }) => run('solidify', { mesh }),
    async check({ mesh }, { run }) {
      const { inspection } = await run('inspect', { mesh: mesh.id });
      assertFields(inspection, { ...SOUND, triangles: 12 });
      assertClose(inspection.volume!, 1, 1e-6);
    },
  }),
  cliff({
    name: 'thickness of copies of a cube',
    size: 300,
    make: (size) => cubesInRow(size, [0, 0, 0]),
    variants: { tilted },
    run: ({ run, mesh }) => run('measure', { mesh, minWall: 0.5 }),
    check: ({ thickness }) => assertClose([thickness!.min!, thickness!.median!], [1, 1], 1e-3),
  }),
  cliff({
    name: 'inspect copies of a cube in a 3MF',
    size: 300,
    make: (size) => cubesInRow(size, [0, 0, 0]),
    variants: TILTED_OR_STRAY,
    open: openAsObjects,
    run: inspect,
    check: ({ inspection }, { size, variant }) =>
      assertFields(inspection, { ...soundBut(variant), overlappingObjects: size }),
  }),
  cliff({
    name: 'inspect a tower of cubes',
    size: 300,
    make: (size) => cubesInRow(size, [0, 0, 1.5]),
    variants: TILTED_OR_STRAY,
    run: inspect,
    check: ({ inspection }, { size, variant }) =>
      assertFields(inspection, { ...soundBut(variant), components: size + Number(variant === 'stray') }),
  }),
  cliff({
    name: 'repair a plate with bores',
    size: 400,
    make: (size) => toplessPlate(...sidesFor(size)),
    variants: TILTED_OR_STRAY,
    run: repair,
    async check({ mesh }, { run, size }) {
      const { inspection } = await run('inspect', { mesh: mesh.id });
      assertFields(inspection, { ...SOUND, components: 1 });
      assertClose(inspection.volume! / plateVolume(size), 1, 1e-4);
    },
  }),
  cliff({
    name: 'repair wavy rims',
    size: 10_000,
    make: (size) => wavyTube(size),
    variants: TILTED_OR_STRAY,
    run: repair,
    async check({ mesh }, { run, shapeOf, variant }) {
      const { inspection } = await run('inspect', { mesh: mesh.id });
      assertFields(inspection, SOUND);
      // A film is level away from the rim: here to an eighth of the waves' height.
      const axis: Point = variant === 'tilted' ? tilt([0, 0, 1]) : [0, 0, 1];
      const middle = (await shapeOf(mesh.id)).points.filter((point) => length(cross(point, axis)) < 0.7);
      const heights = middle.map((point) => dot(point, axis));
      assert.ok(heights.length > 100);
      assertClose(heights, heights.map(Math.round), 0.0125);
    },
  }),
];
