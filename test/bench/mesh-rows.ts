import assert from 'node:assert/strict';

import { referenceVertexNormals } from '../references/normals';
import { assertClose, length, type Point, subtract } from '../support/vectors';
import { type Row, row, type Subject } from './row';
import { againstTarget, rounded } from './suite';
import type { Arrays } from './workloads';

type Scan = 'closed' | 'large';

/** In thousandths of the box's diagonal. */
export const inThousandths = (distance: number, { bounds }: Subject) =>
  (1000 * 1.1 * distance) / length(subtract(bounds.max, bounds.min));

/** The faces around one vertex, as a mesh of their own whose first point is that vertex. */
function fanAround({ positions, corners }: Arrays, vertex: number) {
  const pointOf = (v: number) => [...positions.subarray(3 * v, 3 * v + 3)] as Point;
  const points = [pointOf(vertex)];
  const faces = [];
  for (let at = corners.indexOf(vertex); at >= 0; at = corners.indexOf(vertex, at + 1)) {
    faces.push(
      [...corners.subarray(at - (at % 3), at - (at % 3) + 3)].map((v) => points.push(pointOf(v)) - 1),
    );
  }
  return { points, faces };
}

export const simplifyRow = (workload: Scan, rest: Partial<Row> = {}) =>
  row({
    job: 'simplify to 1%',
    workload,
    slowOnCpu: workload === 'large',
    run: ({ run, mesh }) => run('simplify', { mesh, ratio: 0.01, measure: false }),
    async check({ mesh, reachedTarget }, subject) {
      const { inspection } = await subject.run('inspect', { mesh: mesh.id });
      const { vertices, edges, triangles, boundaryEdges, nonManifoldEdges } = inspection;
      assert.ok(reachedTarget && Math.abs(triangles - subject.arrays.corners.length / 300) <= 2);
      assert.deepEqual([vertices - edges + triangles, boundaryEdges, nonManifoldEdges], [2, 0, 0]);
      const { rms } = await subject.run('compare', { mesh: mesh.id, other: subject.mesh });
      assert.ok(inThousandths(rms, subject) < 0.25);
      return `a sphere still; RMS ${inThousandths(rms, subject).toPrecision(3)}‰`;
    },
    ...rest,
  });

/** How many times as long as a simplification to the same count it may take on a CPU. */
const COST_OF_BOUND = 4;

const allowedError = (subject: Subject) => 1 / inThousandths(1, subject);

const boundedRow = row({
  job: 'simplify to an error of 0.1%',
  workload: 'closed',
  run: (subject) =>
    subject.run('simplify', { mesh: subject.mesh, maxError: allowedError(subject), measure: false }),
  async check({ mesh: { id, triangles }, milliseconds }, subject) {
    const { run, mesh } = subject;
    const { max } = await run('compare', { mesh: id, other: mesh });
    assert.ok(max <= allowedError(subject), `moved by ${inThousandths(max, subject)}‰`);
    const counted = await run('simplify', { mesh, triangles, measure: false });
    // Stopping early would be quick too.
    assert.ok((await run('compare', { mesh: counted.mesh.id, other: mesh })).max > max);
    const cost = milliseconds / counted.milliseconds;
    const verdict = subject.backend === 'cpu' ? `, target ${againstTarget(cost, COST_OF_BOUND)}` : '';
    const within = `${triangles} triangles within ${inThousandths(max, subject).toFixed(3)}‰`;
    return `${within}; ${rounded(cost)} times the time for that count${verdict}`;
  },
});

export const normalsRow = (workload: Scan, rest: Partial<Row> = {}) =>
  row({
    job: 'vertex normals',
    workload,
    run: ({ run, mesh }) => run('normalLayer', { mesh }),
    check({ layer }, { arrays }) {
      const vertices = arrays.positions.length / 3;
      for (const vertex of [0, 12345, vertices >> 1, vertices - 1]) {
        const [expected] = referenceVertexNormals(fanAround(arrays, vertex), 'angle');
        assertClose(layer.values.subarray(3 * vertex, 3 * vertex + 3), expected, 1e-5);
      }
      return 'samples within 1e-5';
    },
    ...rest,
  });

const enhanceRow = (workload: Scan, rest: Partial<Row> = {}) =>
  row({
    job: 'high-boost',
    workload,
    startsFrom: 'adjacency',
    slowOnCpu: workload === 'large',
    run: ({ run, mesh }) => run('enhance', { mesh }),
    check({ displacement }, subject) {
      const most = inThousandths(
        displacement.values.reduce((a, b) => Math.max(a, Math.abs(b)), 0),
        subject,
      );
      assert.ok(most > 0 && most < 20, `moved by ${most}‰`);
      return `moves by up to ${most.toPrecision(2)}‰`;
    },
    ...rest,
  });

export const intersectionsRow = (workload: Scan, rest: Partial<Row> = {}) =>
  row({
    job: 'self-intersections',
    workload,
    slowOnCpu: workload === 'large',
    run: ({ run, mesh }) => run('selfIntersections', { mesh }),
    async check({ pairs }, { run, arrays }) {
      // A triangle pushed through the last one must be found, so that a count of none means something.
      const { positions, corners } = arrays;
      const [a, b, c] = [...corners.subarray(-3)].map((v) => positions.subarray(3 * v, 3 * v + 3));
      const centre = a.map((x, axis) => (x + b[axis] + c[axis]) / 3);
      const spike = [
        [1, 1, 1],
        [-1, -1, -1],
        [1, -1, 1],
      ].flatMap((way) => way.map((x, axis) => centre[axis] + 1e-5 * x));
      const pierced = {
        positions: new Float32Array(positions.length + 9),
        corners: new Uint32Array(corners.length + 3),
      };
      pierced.positions.set(positions);
      pierced.positions.set(spike, positions.length);
      pierced.corners.set(corners);
      pierced.corners.set(
        [0, 1, 2].map((k) => positions.length / 3 + k),
        corners.length,
      );
      const found = await run('selfIntersections', { mesh: (await run('create', pierced)).mesh.id });
      assert.ok(found.pairs > pairs && found.triangles.includes(corners.length / 3 - 1));
      return `${pairs} pairs; finds a planted one`;
    },
    ...rest,
  });

const findingsRow = (workload: Scan, rest: Partial<Row> = {}) =>
  row({
    job: 'all findings, unwelded',
    workload,
    startsFrom: 'unwelded',
    slowOnCpu: workload === 'large',
    run: ({ run, mesh }) => run('inspect', { mesh }),
    check({ inspection: { vertices, edges, triangles, components, closed } }, { arrays }) {
      assert.deepEqual(
        [triangles, vertices - edges + triangles, components, closed],
        [arrays.corners.length / 3, 2, 1, true],
      );
      return 'one closed sphere';
    },
    ...rest,
  });

export const MESH_ROWS = [
  simplifyRow('closed', { gpuTarget: 18.8 }),
  simplifyRow('large', { gpuTarget: 106 }),
  boundedRow,
  normalsRow('closed'),
  normalsRow('large', { gpuTarget: 2 }),
  enhanceRow('closed', { gpuTarget: 40 }),
  enhanceRow('large'),
  intersectionsRow('closed'),
  intersectionsRow('large', { gpuTarget: 150 }),
  findingsRow('closed'),
  findingsRow('large', { gpuTarget: 500 }),
];
