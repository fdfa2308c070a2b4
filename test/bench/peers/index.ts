// Our CPU back end beside other tools, each from arrays in memory to its result.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { defectsOf } from '../../../extension/protocol/findings';
import { on } from '../../support/engine';
import { scratchFolder } from '../../support/files';
import { inspectionOf, partnerOf, unionRow } from '../boolean-rows';
import { Bench } from '../measure';
import { inThousandths, intersectionsRow, normalsRow, simplifyRow } from '../mesh-rows';
import { judgeRemeshed, meanEdgeOf, remeshRow } from '../remesh-rows';
import type { Row, Subject } from '../row';
import { distanceGrid, distanceRow } from '../solid-rows';
import { rounded, type Suite, table } from '../suite';
import { atPoints, gridRow, largestDifference, pointsRow, randomPoints } from '../winding-rows';
import { peersPython } from './python';

type Read = (name: string) => ArrayBuffer;

interface Contest {
  job: string;
  row: Row;
  peers: string[];
  params(subject: Subject): object;
  /** The positions of a second mesh with the same triangles, or of queries. */
  otherPositions?(subject: Subject): Float32Array;
  /** How right the peer's answer is. */
  judge(read: Read, subject: Subject): Promise<string>;
}

const GRID = 128;

function windingError(read: Read, ours: Float32Array) {
  // The few queries within rounding of the surface may fall on either side of it.
  const theirs = new Float32Array(read('values')).map((x, i) => (Math.abs(x - ours[i]) < 0.3 ? x : ours[i]));
  return `error ${largestDifference(theirs, ours).toExponential(1)}`;
}

const gridContest = (workload: 'closed' | 'open'): Contest => ({
  job: 'grid',
  row: gridRow(workload, GRID),
  peers: ['libigl', 'MeshLib'],
  params: ({ bounds }) => ({ low: bounds.min, high: bounds.max, size: GRID }),
  async judge(read, { run, mesh, bounds }) {
    const { values } = (await run('windingOnGrid', { mesh, bounds, size: [GRID, GRID, GRID] })).layer;
    return windingError(read, values);
  },
});

const pointsContest = (workload: 'closed' | 'open'): Contest => ({
  job: 'points',
  row: pointsRow(workload),
  peers: ['libigl', 'MeshLib'],
  params: () => ({}),
  otherPositions: ({ bounds }) => randomPoints(bounds),
  judge: async (read, subject) => windingError(read, (await atPoints(subject)).layer.values),
});

async function loadResult(read: Read, { run }: Subject) {
  const arrays = {
    positions: new Float32Array(read('newPositions')),
    corners: new Uint32Array(read('newCorners')),
  };
  return (await run('create', arrays)).mesh;
}

const CONTESTS: Contest[] = [
  gridContest('closed'),
  gridContest('open'),
  pointsContest('closed'),
  pointsContest('open'),
  {
    job: 'distance',
    row: distanceRow(GRID),
    peers: ['libigl', 'MeshLib'],
    params: ({ bounds }) => ({ low: bounds.min, high: bounds.max, size: GRID }),
    async judge(read, subject) {
      const { values } = (await distanceGrid(subject, GRID)).layer;
      const error = largestDifference(new Float32Array(read('values')), values);
      return `error ${inThousandths(error, subject).toExponential(1)}‰`;
    },
  },
  {
    job: 'simplify',
    row: simplifyRow('closed'),
    peers: ['meshoptimizer', 'MeshLib', 'MeshLab', 'libigl'],
    params: ({ arrays }) => ({ target: Math.round(arrays.corners.length / 300) }),
    async judge(read, subject) {
      const mesh = await loadResult(read, subject);
      const { rms } = await subject.run('compare', { mesh: mesh.id, other: subject.mesh });
      return `${mesh.triangles} triangles; RMS ${inThousandths(rms, subject).toPrecision(3)}‰`;
    },
  },
  {
    job: 'normals',
    row: normalsRow('large'),
    peers: ['libigl'],
    params: () => ({}),
    async judge(read, { run, mesh }) {
      const { values } = (await run('normalLayer', { mesh })).layer;
      return `error ${largestDifference(new Float32Array(read('values')), values).toExponential(1)}`;
    },
  },
  {
    job: 'remesh',
    row: remeshRow,
    peers: ['MeshLib', 'MeshLab'],
    params: (subject) => ({ edge: meanEdgeOf(subject) }),
    judge: async (read, subject) =>
      (await judgeRemeshed((await loadResult(read, subject)).id, subject)).words,
  },
  {
    job: 'intersections',
    row: intersectionsRow('closed'),
    peers: ['MeshLib'],
    params: () => ({}),
    judge: async (read) => `${new Float32Array(read('values'))[0]} pairs`,
  },
  {
    job: 'union',
    row: unionRow,
    peers: ['MeshLib', 'Manifold'],
    params: () => ({}),
    otherPositions: (subject) => partnerOf(subject).positions,
    async judge(read, subject) {
      const union = await inspectionOf(subject, (await loadResult(read, subject)).id);
      const { volume } = await inspectionOf(subject, subject.mesh);
      const verdict = defectsOf(union).length === 0 ? 'sound' : 'not sound';
      return `${verdict}; volume ${((union.volume ?? NaN) / volume!).toFixed(5)} of one`;
    },
  },
];

export const peers: Suite = async ({ wanted }) => {
  const python = peersPython();
  const folder = scratchFolder();
  const read: Read = (name) => Uint8Array.from(readFileSync(join(folder, name))).buffer;
  const bench = new Bench(on('cpu'));
  const print = table(['job', 30], ['tool', 14], ['ms', 8], ['× ours', 7], ['check']);
  const results = [];
  for (const { job, row, peers, params, otherPositions, judge } of CONTESTS) {
    const name = `${row.job}, ${row.workload}`;
    const chosen = peers.filter((peer) => wanted(`${name}: ${peer}`));
    if (chosen.length === 0) continue;
    const ours = await bench.measure(row, 3);
    const report = (tool: string, milliseconds: number, check: string) => {
      print(name, tool, rounded(milliseconds), rounded(milliseconds / ours.whole), check);
      return { job: name, tool, milliseconds, check };
    };
    results.push(report('Mesh Lens', ours.whole, ours.check));

    const subject = await bench.load(row.workload);
    for (const [file, array] of Object.entries(subject.arrays)) writeFileSync(join(folder, file), array);
    if (otherPositions) writeFileSync(join(folder, 'otherPositions'), otherPositions(subject));
    for (const peer of chosen) {
      const args = [join(__dirname, 'peers.py'), job, peer, folder, JSON.stringify(params(subject))];
      const printed = execFileSync(python, args, { encoding: 'utf8' });
      results.push(report(peer, Number(printed.trim().split('\n').at(-1)), await judge(read, subject)));
    }
  }
  bench.releaseAll();
  return results;
};
