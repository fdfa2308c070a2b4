// Long, thin triangles, whose boxes are mostly empty once they are slanted.
import assert from 'node:assert/strict';

import type { Bounds } from '../../extension/protocol/mesh';
import { assertFields, SOUND } from '../ops/flawed';
import { cellCentre } from '../references/winding';
import { moved, type Shape } from '../support/shapes';
import { CYLINDER_HEIGHT, fannedCylinder, FAR, gear, stray, tilt, tilted } from '../support/slivers';
import { assertClose, cross, dot, length, type Point, scale, subtract } from '../support/vectors';
import { type Awkward, cliff } from './cliff';

const SLIVERS = { size: 4000, variants: { tilted, stray } };
const CYLINDER = { ...SLIVERS, make: (size: number) => fannedCylinder(size) };
const VOLUME = Math.PI * CYLINDER_HEIGHT;
const GRID: Point = [32, 32, 32];
/** The grid that the upright cylinder gets by default. */
const UPRIGHT: Bounds = { min: [-1.1, -1.1, -0.2], max: [1.1, 1.1, 4.2] };

/** To the round cylinder, which the facets follow to within 5e-6. */
function signedDistance(point: Point, { variant }: Awkward) {
  const axis: Point = variant === 'tilted' ? tilt([0, 0, 1]) : [0, 0, 1];
  const height = dot(point, axis);
  const beside = length(subtract(point, scale(axis, height))) - 1;
  const beyond = Math.max(-height, height - CYLINDER_HEIGHT);
  return Math.min(Math.max(beside, beyond), 0) + Math.hypot(Math.max(beside, 0), Math.max(beyond, 0));
}

/** The spike is a pyramid over three side faces, each half a facet. */
const volumeOf = ({ variant, size }: Awkward) =>
  VOLUME + (variant === 'stray' ? (FAR * CYLINDER_HEIGHT * 4 * Math.PI) / size : 0);

const inspectCylinder = (name: string, from: 'centre' | 'corner') =>
  cliff({
    ...SLIVERS,
    name,
    make: (size) => fannedCylinder(size, from),
    // In float32, the thinnest triangles at a corner would fold over each other.
    precision: from === 'corner' ? Float64Array : Float32Array,
    run: ({ run, mesh }) => run('inspect', { mesh }),
    check({ inspection }, subject) {
      assertFields(inspection, { ...SOUND, strayVertices: Number(subject.variant === 'stray') });
      assertClose(inspection.volume! / volumeOf(subject), 1, 5e-5);
    },
  });

const polygonArea = ({ points }: Shape) =>
  points.reduce((sum, point, i) => sum + length(cross(point, points[(i + 1) % points.length])) / 2, 0);

export const SLIVER_CLIFFS = [
  cliff({
    ...CYLINDER,
    name: 'simplify a cylinder',
    run: ({ run, mesh }) => run('simplify', { mesh, ratio: 0.1 }),
    async check({ mesh }, subject) {
      const { inspection } = await subject.run('inspect', { mesh: mesh.id });
      assert.ok(inspection.closed && inspection.triangles <= subject.size / 10);
      assertClose(inspection.volume! / volumeOf(subject), 1, 8e-4);
    },
  }),
  cliff({
    ...CYLINDER,
    name: 'largest error on a cylinder',
    run: ({ run, mesh }) => run('simplify', { mesh, maxError: 1e-4, measure: false }),
    async check(result, { run, mesh }) {
      // A polygon of 222 sides is that near to the circle, which makes 888 triangles.
      assert.ok(result.mesh.triangles < 2000, `${result.mesh.triangles} triangles`);
      assert.ok((await run('compare', { mesh, other: result.mesh.id })).max <= 1e-4);
    },
  }),
  cliff({
    ...CYLINDER,
    name: 'error wider than the slivers',
    run: ({ run, mesh }) => run('simplify', { mesh, maxError: 2e-3, measure: false }),
    async check(result, { run, mesh }) {
      assert.ok(result.mesh.triangles < 400, `${result.mesh.triangles} triangles`);
      assert.ok((await run('compare', { mesh, other: result.mesh.id })).max <= 2e-3);
    },
  }),
  cliff({
    ...SLIVERS,
    name: 'remesh caps fanned from a corner',
    make: (size) => fannedCylinder(size, 'corner'),
    precision: Float64Array,
    // A spike would take more triangles than the limit, and is refused.
    variants: { tilted },
    run: ({ run, mesh }) => run('remesh', { mesh, edge: 0.08 }),
    async check({ mesh }, { run }) {
      const { inspection: after } = await run('inspect', { mesh: mesh.id });
      assertFields(after, SOUND);
      assertClose(after.volume! / VOLUME, 1, 2e-3);
    },
  }),
  cliff({
    ...CYLINDER,
    name: 'cut a cylinder',
    run: ({ run, mesh }) => run('cut', { mesh, plane: 'y=0.11' }),
    async check({ mesh }, { run }) {
      const { inspection: after } = await run('inspect', { mesh: mesh.id });
      assertFields(after, { ...SOUND, components: 2 });
      assertClose(after.volume! / VOLUME, 1, 1e-3);
    },
  }),
  cliff({
    ...CYLINDER,
    name: 'compare cylinders',
    async run({ run, load, mesh, shape }) {
      const other = await load(moved(shape, (point) => scale(point, 1.001)));
      return run('compare', { mesh, other });
    },
    // The top rim moves furthest, or else the stray vertex.
    check: ({ max }, { variant }) =>
      assertClose(max / (variant === 'stray' ? FAR : Math.hypot(1, CYLINDER_HEIGHT)), 0.001, 2e-6),
  }),
  cliff({
    ...CYLINDER,
    name: 'signed distance 32³ of a cylinder',
    run: ({ run, mesh, variant }) =>
      run('windingOnGrid', {
        mesh,
        size: GRID,
        signedDistance: true,
        bounds: variant === 'stray' ? UPRIGHT : undefined,
      }),
    check({ layer: { values }, bounds }, subject) {
      const cells = Array.from(values, (value, i) => ({ value, centre: cellCentre(bounds, GRID, i) }))
        // The spike is not the nearest surface anywhere in the other half.
        .filter(({ centre }) => subject.variant !== 'stray' || centre[0] < 0);
      assert.ok(cells.length >= values.length / 2);
      for (const { value, centre } of cells) assertClose(value, signedDistance(centre, subject), 2e-5);
    },
  }),
  inspectCylinder('inspect a cylinder', 'centre'),
  inspectCylinder('inspect caps fanned from a corner', 'corner'),
  cliff({
    ...SLIVERS,
    name: 'inspect a gear polygon',
    make: gear,
    run: ({ run, mesh }) => run('inspect', { mesh }),
    check({ inspection }, { shape, size }) {
      assertFields(inspection, {
        triangles: size - 2,
        holes: 1,
        selfIntersections: 0,
        buriedFaces: 0,
        insideOutFaces: 0,
      });
      assertClose(inspection.area / polygonArea(shape), 1, 4e-4);
    },
  }),
  cliff({
    ...CYLINDER,
    name: 'thickness of a cylinder',
    variants: { tilted },
    run: ({ run, mesh }) => run('measure', { mesh, minWall: 1 }),
    check: ({ thickness }) => assertClose([thickness!.min!, thickness!.median!], [2, 2], 1e-3),
  }),
  cliff({
    ...CYLINDER,
    name: 'solidify a cylinder',
    variants: { tilted },
    run: ({ run, mesh }) => run('solidify', { mesh }),
    async check({ mesh }, { run }) {
      const { inspection: after } = await run('inspect', { mesh: mesh.id });
      assertFields(after, SOUND);
      assertClose(after.volume!, VOLUME, 1e-3);
    },
  }),
];
