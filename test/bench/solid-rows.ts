import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { assertFields, SOUND } from '../ops/flawed';
import { distanceTo } from '../references/distance';
import { cellCentre, sumOfSolidAngles } from '../references/winding';
import { assertClose, type Point, seededRandom } from '../support/vectors';
import { inspectionOf } from './boolean-rows';
import { inThousandths } from './mesh-rows';
import { type Row, row, type Subject } from './row';

export const distanceGrid = ({ run, mesh, bounds }: Subject, n: number) =>
  run('windingOnGrid', { mesh, bounds, size: [n, n, n], signedDistance: true });

/** By the reference, among the triangles whose boxes are as near as the nearest corner. */
function distanceFrom(query: Point, subject: Subject) {
  const { positions } = subject.unwelded();
  const [x, y, z] = query;
  let least = Infinity;
  for (let i = 0; i < positions.length; i += 3)
    least = Math.min(
      least,
      (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2,
    );
  const points: Point[] = [];
  const faces: number[][] = [];
  for (let first = 0; first < positions.length; first += 9) {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const a = positions[first + axis] - query[axis];
      const b = positions[first + axis + 3] - query[axis];
      const c = positions[first + axis + 6] - query[axis];
      squared += Math.max(Math.min(a, b, c), -Math.max(a, b, c), 0) ** 2;
    }
    if (squared > least) continue;
    faces.push(
      [0, 3, 6].map((at) => points.push([...positions.subarray(first + at, first + at + 3)] as Point) - 1),
    );
  }
  return distanceTo({ points, faces })(query);
}

/** A distance changes no faster than the place, so a missed triangle or a wrong sign shows as a step. */
function assertNoSteps(values: Float32Array, n: number, { bounds: { min, max } }: Subject) {
  [n * n, n, 1].forEach((stride, axis) => {
    const most = ((max[axis] - min[axis]) / n) * 1.0002;
    for (let cell = 0; cell < values.length; cell++) {
      if (Math.floor(cell / stride) % n > 0 && !(Math.abs(values[cell] - values[cell - stride]) <= most))
        assert.fail(`a step from ${values[cell - stride]} to ${values[cell]} at cell ${cell}`);
    }
  });
}

export const distanceRow = (n: number, rest: Partial<Row> = {}) =>
  row({
    job: `signed distance ${n}³`,
    workload: 'closed',
    run: (subject) => distanceGrid(subject, n),
    check({ layer: { values } }, subject) {
      assertNoSteps(values, n, subject);
      const random = seededRandom(3);
      const cells = Array.from({ length: 50 }, () => Math.floor(random() * values.length));
      const centres = cells.map((cell) => cellCentre(subject.bounds, [n, n, n], cell));
      const windings = sumOfSolidAngles(subject.unwelded().positions, centres);
      const errors = centres.map((centre, i) =>
        Math.abs(values[cells[i]] - distanceFrom(centre, subject) * (windings[i] > 0.5 ? -1 : 1)),
      );
      const error = inThousandths(Math.max(...errors), subject);
      assert.ok(error < 5e-4, `off by ${error}‰`);
      return `error ${error.toExponential(1)}‰`;
    },
    ...rest,
  });

async function soundVolume(subject: Subject, mesh: MeshId) {
  const inspection = await inspectionOf(subject, mesh);
  assertFields(inspection, { ...SOUND, cavities: 0 });
  return inspection.volume;
}

export const SOLID_ROWS = [
  distanceRow(128),
  distanceRow(256, { gpuTarget: 50, slowOnCpu: true }),
  row({
    job: 'hollow with a drain',
    workload: 'closed',
    run: ({ run, mesh }) => run('hollow', { mesh, wall: '1.6%', drain: '3%' }),
    async check({ mesh, within }, subject) {
      assert.ok((await soundVolume(subject, mesh.id)) > 0 && within >= 0.99);
      return `sound; ${(100 * within).toFixed(2)}% of the wall within 5%`;
    },
  }),
  row({
    job: 'cut in two',
    workload: 'closed',
    run: ({ run, mesh }) => run('cut', { mesh, plane: 'y=50%' }),
    async check({ mesh }, subject) {
      assertClose(
        (await soundVolume(subject, mesh.id)) / (await soundVolume(subject, subject.mesh)),
        1,
        1e-6,
      );
      return 'sound; all of the volume';
    },
  }),
];
