import assert from 'node:assert/strict';

import { defectsOf } from '../../extension/protocol/findings';
import type { MeshId } from '../../extension/protocol/mesh';
import { inspectionOf } from './boolean-rows';
import { inThousandths } from './mesh-rows';
import { row, type Subject } from './row';
import type { Arrays } from './workloads';

/** The mean edge, the share of triangles with an angle under 10°, and the mean of their smallest angles. */
function shapeOf({ positions, corners }: { positions: ArrayLike<number>; corners: Uint32Array }) {
  const count = corners.length / 3;
  const gap = (from: number, to: number, axis: number) =>
    positions[3 * corners[from] + axis] - positions[3 * corners[to] + axis];
  const side = (from: number, to: number) => Math.hypot(gap(from, to, 0), gap(from, to, 1), gap(from, to, 2));
  const sums = { edge: 0, under10: 0, angle: 0 };
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = [side(at, at + 1), side(at + 1, at + 2), side(at + 2, at)].sort((x, y) => x - y);
    const angle = (Math.acos(Math.min(1, (b * b + c * c - a * a) / (2 * b * c))) * 180) / Math.PI || 0;
    sums.edge += (a + b + c) / 3 / count;
    sums.under10 += Number(angle < 10);
    sums.angle += angle / count;
  }
  return sums;
}

const meanEdges = new WeakMap<Arrays, number>();

export function meanEdgeOf({ arrays }: Subject): number {
  if (!meanEdges.has(arrays)) meanEdges.set(arrays, shapeOf(arrays).edge);
  return meanEdges.get(arrays)!;
}

/** For our result and the peers' alike. */
export async function judgeRemeshed(mesh: MeshId, subject: Subject) {
  const { positions, triangles } = await subject.run('arrays', { mesh });
  const { edge, under10, angle } = shapeOf({ positions, corners: triangles });
  const { rms, max } = await subject.run('compare', { mesh, other: subject.mesh });
  const sound = defectsOf(await inspectionOf(subject, mesh)).length === 0;
  const asked = meanEdgeOf(subject);
  const words = [
    sound ? 'sound' : 'not sound',
    `edges ${(edge / asked).toFixed(2)} of asked`,
    `${under10} under 10°, mean least ${angle.toFixed(1)}°`,
    `RMS ${inThousandths(rms, subject).toPrecision(2)}‰, largest ${inThousandths(max, subject).toPrecision(2)}‰`,
  ].join('; ');
  return { sound, edge: edge / asked, under10: under10 / (triangles.length / 3), max: max / asked, words };
}

export const remeshRow = row({
  job: 'remesh',
  workload: 'closed',
  gpuTarget: 500,
  run: (subject) => subject.run('remesh', { mesh: subject.mesh, edge: meanEdgeOf(subject) }),
  async check({ mesh }, subject) {
    const { sound, edge, under10, max, words } = await judgeRemeshed(mesh.id, subject);
    assert.ok(sound && Math.abs(edge - 1) < 0.05 && under10 < 1e-4 && max < 0.2, words);
    return words;
  },
});
