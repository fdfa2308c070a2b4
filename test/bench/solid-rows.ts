import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { assertFields, SOUND } from '../ops/flawed';
import { cellCentre } from '../references/winding';
import { assertClose, seededRandom } from '../support/vectors';
import { inspectionOf } from './boolean-rows';
import { inThousandths } from './mesh-rows';
import { type Row, row, type Subject } from './row';

export const distanceGrid = ({ run, mesh, bounds }: Subject, n: number) =>
  run('windingOnGrid', { mesh, bounds, size: [n, n, n], signedDistance: true });

export const distanceRow = (n: number, rest: Partial<Row> = {}) =>
  row({
    job: `signed distance ${n}³`,
    workload: 'closed',
    run: (subject) => distanceGrid(subject, n),
    /** A scan's vertices are so close together that the nearest is hardly further than the surface. */
    check({ layer: { values } }, subject) {
      const { positions } = subject.arrays;
      const random = seededRandom(3);
      for (let tried = 0; tried < 50; tried++) {
        const cell = Math.floor(random() * values.length);
        const [x, y, z] = cellCentre(subject.bounds, [n, n, n], cell);
        let least = Infinity;
        for (let i = 0; i < positions.length; i += 3)
          least = Math.min(
            least,
            (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2,
          );
        const excess = inThousandths(Math.sqrt(least) - Math.abs(values[cell]), subject);
        assert.ok(excess > -0.001 && excess < 1, `${excess}‰ nearer than the nearest vertex`);
      }
      return 'samples agree with the nearest vertex';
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
