import assert from 'node:assert/strict';

import type { Bounds } from '../../extension/protocol/mesh';
import { cellCentre, sumOfSolidAngles } from '../references/winding';
import { add, type Point, scale, seededRandom, subtract } from '../support/vectors';
import { type Row, row, type Subject } from './row';
import type { Workload } from './workloads';

const SECTION = 1024;
const pointsByBounds = new Map<string, Float32Array>();

export function randomPoints({ min, max }: Bounds) {
  const key = String([min, max]);
  if (!pointsByBounds.has(key)) {
    const random = seededRandom(1);
    pointsByBounds.set(
      key,
      new Float32Array(3e7).map((_, i) => min[i % 3] + random() * (max[i % 3] - min[i % 3])),
    );
  }
  return pointsByBounds.get(key)!;
}

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>) {
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}

/** Against the plain sum of solid angles, at as many random places as a second or so allows. */
function sampledError(values: Float32Array, pointOf: (i: number) => Point, subject: Subject) {
  const random = seededRandom(2);
  const count = Math.max(3, Math.floor(6e7 / subject.arrays.corners.length));
  const places = Array.from({ length: count }, () => Math.floor(random() * values.length));
  return largestDifference(
    places.map((i) => values[i]),
    sumOfSolidAngles(subject.unwelded().positions, places.map(pointOf)),
  );
}

type Field = { layer: { values: Float32Array }; exact?: boolean };

/** Sampled against the reference, and everywhere against whole numbers or the edge-by-edge sum. */
async function checkField(
  { layer, exact }: Field,
  pointOf: (i: number) => Point,
  subject: Subject,
  exactly: () => Promise<Field>,
) {
  const everywhere = exact ? layer.values.map(Math.round) : (await exactly()).layer.values;
  const error = Math.max(
    sampledError(layer.values, pointOf, subject),
    largestDifference(layer.values, everywhere),
  );
  assert.ok(error <= 1e-3, `off by ${error}`);
  return `error ${error.toExponential(1)}`;
}

const grid = ({ run, mesh, bounds }: Subject, n: number, exact = false) =>
  run('windingOnGrid', { mesh, bounds, size: [n, n, n], exact });
export const atPoints = ({ run, mesh, bounds }: Subject, exact = false) =>
  run('windingAtPoints', { mesh, points: randomPoints(bounds), exact });

export const gridRow = (workload: Workload, n: number, rest: Partial<Row> = {}) =>
  row({
    job: `winding grid ${n}³`,
    workload,
    run: (subject) => grid(subject, n),
    check: (field, subject) =>
      checkField(
        field,
        (cell) => cellCentre(subject.bounds, [n, n, n], cell),
        subject,
        () => grid(subject, n, true),
      ),
    ...rest,
  });

export const pointsRow = (workload: Workload, rest: Partial<Row> = {}) =>
  row({
    job: 'winding at 10M points',
    workload,
    run: (subject) => atPoints(subject),
    async check(field, subject) {
      const points = randomPoints(subject.bounds);
      // Fewer points than triangles each get a ray, and no count from a voxel.
      const few = points.subarray(0, 3 * 500_000);
      const { values } = (await subject.run('windingAtPoints', { mesh: subject.mesh, points: few })).layer;
      assert.ok(largestDifference(values, field.layer.values) <= 1e-3, 'voxels and rays disagree');
      return checkField(
        field,
        (i) => [...points.subarray(3 * i, 3 * i + 3)] as Point,
        subject,
        () => atPoints(subject, true),
      );
    },
    ...rest,
  });

const baselineRow = (workload: Workload, where: 'grid' | 'points') =>
  row({
    job: `dipole baseline, ${where}`,
    workload,
    slowOnCpu: true,
    run: ({ run, mesh, bounds }) =>
      run(
        'dipoleBaseline',
        where === 'grid' ? { mesh, bounds, size: 256 } : { mesh, points: randomPoints(bounds) },
      ),
    async check({ layer }, subject) {
      const ours = (await (where === 'grid' ? grid(subject, 256) : atPoints(subject))).layer.values;
      // The few queries within rounding of the surface may fall on either side of it.
      const errors = layer.values.map((value, i) => Math.abs(value - ours[i]));
      const onSurface = errors.reduce((count, error) => count + Number(!(error < 0.3)), 0);
      assert.ok(onSurface < 1e-5 * errors.length, `${onSurface} values are on the wrong side`);
      return `error ${errors.reduce((most, error) => (error < 0.3 ? Math.max(most, error) : most), 0).toExponential(1)}`;
    },
  });

/** Through the middle of the box, at an angle to every axis. */
function tiltedPlane({ min, max }: Bounds) {
  const side = Math.max(...subtract(max, min));
  const [u, v] = [scale([2, 1, 2], side / 3), scale([-1, -2, 2], side / 3)];
  return { corner: scale(subtract(add(min, max), add(u, v)), 0.5), u, v, width: SECTION, height: SECTION };
}

const section = ({ run, mesh, bounds }: Subject, exact = false) =>
  run('windingOnPlane', { mesh, ...tiltedPlane(bounds), exact });

const bvhRow = (workload: Workload, rest: Partial<Row>) =>
  row({
    job: 'BVH build',
    workload,
    startsFrom: 'surface',
    run: ({ run, mesh }) => run('prepare', { mesh, structure: 'bvh' }),
    async check(_, subject) {
      const n = 24;
      const centres = Array.from({ length: n ** 3 }, (_, cell) =>
        cellCentre(subject.bounds, [n, n, n], cell),
      );
      const throughTree = await subject.run('windingAtPoints', {
        mesh: subject.mesh,
        points: new Float64Array(centres.flat()),
      });
      assert.deepEqual(throughTree.layer.values, (await grid(subject, n)).layer.values);
      return 'rays match a grid';
    },
    ...rest,
  });

export const WINDING_ROWS = [
  gridRow('closed', 256, { gpuTarget: 0.3 }),
  gridRow('large', 256, { gpuTarget: 0.5 }),
  gridRow('open', 256, { gpuTarget: 1, slowOnCpu: true }),
  gridRow('closed', 128),
  gridRow('open', 128),
  pointsRow('closed', { gpuTarget: 2 }),
  pointsRow('open', { gpuTarget: 2.5 }),
  row({
    job: `section ${SECTION}²`,
    workload: 'open',
    gpuTarget: 2,
    run: (subject) => section(subject),
    check(field, subject) {
      const { corner, u, v } = tiltedPlane(subject.bounds);
      const pointOf = (cell: number) =>
        add(
          corner,
          add(
            scale(u, ((cell % SECTION) + 0.5) / SECTION),
            scale(v, (Math.floor(cell / SECTION) + 0.5) / SECTION),
          ),
        );
      return checkField(field, pointOf, subject, () => section(subject, true));
    },
  }),
  bvhRow('closed', { gpuTarget: 2 }),
  bvhRow('large', { gpuTarget: 20 }),
  ...(['closed', 'large', 'open'] as const).map((workload) => baselineRow(workload, 'grid')),
  ...(['closed', 'open'] as const).map((workload) => baselineRow(workload, 'points')),
];
