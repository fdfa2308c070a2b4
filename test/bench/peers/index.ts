// Our CPU back end beside other tools, each from arrays in memory to its result.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { on } from '../../support/engine';
import { scratchFolder } from '../../support/files';
import { Bench } from '../measure';
import { inThousandths, intersectionsRow, simplifyRow } from '../mesh-rows';
import type { Row, Subject } from '../row';
import { rounded, type Suite, table } from '../suite';
import { gridRow, largestDifference } from '../winding-rows';
import { peersPython } from './python';

type Read = (name: string) => ArrayBuffer;

interface Contest {
  job: string;
  row: Row;
  peers: string[];
  params(subject: Subject): object;
  /** How right the peer's answer is. */
  judge(read: Read, subject: Subject): Promise<string>;
}

const GRID = 128;

const gridContest = (workload: 'closed' | 'open'): Contest => ({
  job: 'grid',
  row: gridRow(workload, GRID),
  peers: ['libigl', 'MeshLib'],
  params: ({ bounds }) => ({ low: bounds.min, high: bounds.max, size: GRID }),
  async judge(read, { run, mesh, bounds }) {
    const { values } = (await run('windingOnGrid', { mesh, bounds, size: [GRID, GRID, GRID] })).layer;
    // The few cells within rounding of the surface may fall on either side of it.
    const theirs = new Float32Array(read('values')).map((x, i) =>
      Math.abs(x - values[i]) < 0.3 ? x : values[i],
    );
    return `error ${largestDifference(theirs, values).toExponential(1)}`;
  },
});

const CONTESTS: Contest[] = [
  gridContest('closed'),
  gridContest('open'),
  {
    job: 'simplify',
    row: simplifyRow('closed'),
    peers: ['meshoptimizer', 'MeshLib', 'MeshLab', 'libigl'],
    params: ({ arrays }) => ({ target: Math.round(arrays.corners.length / 300) }),
    async judge(read, subject) {
      const arrays = {
        positions: new Float32Array(read('newPositions')),
        corners: new Uint32Array(read('newCorners')),
      };
      const { mesh } = await subject.run('create', arrays);
      const { rms } = await subject.run('compare', { mesh: mesh.id, other: subject.mesh });
      return `${mesh.triangles} triangles; RMS ${inThousandths(rms, subject).toPrecision(3)}‰`;
    },
  },
  {
    job: 'intersections',
    row: intersectionsRow('closed'),
    peers: ['MeshLib'],
    params: () => ({}),
    judge: async (read) => `${new Float32Array(read('values'))[0]} pairs`,
  },
];

export const peers: Suite = async ({ wanted }) => {
  const python = peersPython();
  const folder = scratchFolder();
  const read: Read = (name) => Uint8Array.from(readFileSync(join(folder, name))).buffer;
  const bench = new Bench(on('cpu'));
  const print = table(['job', 30], ['tool', 14], ['ms', 8], ['× ours', 7], ['check']);
  const results = [];
  for (const { job, row, peers, params, judge } of CONTESTS) {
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
    for (const peer of chosen) {
      const args = [join(__dirname, 'peers.py'), job, peer, folder, JSON.stringify(params(subject))];
      const printed = execFileSync(python, args, { encoding: 'utf8' });
      results.push(report(peer, Number(printed.trim().split('\n').at(-1)), await judge(read, subject)));
    }
  }
  bench.releaseAll();
  return results;
};
