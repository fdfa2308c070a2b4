import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import { assertFields, SOUND } from '../ops/flawed';
import { add, assertClose, length, scale, subtract } from '../support/vectors';
import { row, type Subject } from './row';
import type { Arrays } from './workloads';

/** The workload turned a quarter about x through its centre, and moved a tenth of its diagonal along x. */
export function partnerOf({ arrays, bounds }: Subject): Arrays {
  const [, y, z] = scale(add(bounds.min, bounds.max), 0.5);
  const shift = length(subtract(bounds.max, bounds.min)) / 1.1 / 10;
  const positions = arrays.positions.map((value, i, all) =>
    i % 3 === 0 ? value + shift : i % 3 === 1 ? y - (all[i + 1] - z) : z + (all[i - 1] - y),
  );
  return { positions, corners: arrays.corners };
}

export const loadPartner = async (subject: Subject) =>
  (await subject.run('create', partnerOf(subject))).mesh.id;

export const inspectionOf = async ({ run }: Subject, mesh: MeshId) =>
  (await run('inspect', { mesh })).inspection;

export const unionRow = row({
  job: 'union of the pair',
  workload: 'closed',
  gpuTarget: 100,
  run: async (subject) => subject.run('boolean', { mesh: subject.mesh, other: await loadPartner(subject) }),
  async check({ mesh, rebuiltParts }, subject) {
    const params = { mesh: subject.mesh, other: await loadPartner(subject), kind: 'intersection' } as const;
    const union = await inspectionOf(subject, mesh.id);
    const shared = await inspectionOf(subject, (await subject.run('boolean', params)).mesh.id);
    const one = await inspectionOf(subject, subject.mesh);
    assertFields(union, { ...SOUND, closed: true });
    assert.equal(rebuiltParts, 0);
    assertClose((union.volume! + shared.volume!) / one.volume!, 2, 1e-6);
    return `sound; volume ${(union.volume! / one.volume!).toFixed(5)} of one`;
  },
});
