import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { EngineClient } from '../../extension/engine/client';
import { STEP_NAMES } from '../../extension/protocol/steps';
import { scratchFolder } from '../support/files';
import { keepFaces, merge, moved, reversed, sphere } from '../support/shapes';
import { add, scale, seededRandom } from '../support/vectors';

/** Large enough to be cut into many blocks, and with a hole, crossings and buried faces for the steps to mend. */
function bumpyBalls() {
  const random = seededRandom(1);
  const ball = moved(sphere(6), (point) => scale(point, 1 + 0.002 * random()));
  return merge(
    keepFaces(ball, (corners) => corners.every(([x]) => x > -0.95)),
    moved(sphere(5), (point) => add(point, [0.9, 0.31, 0.17])),
  );
}

/** A two-sided ball with two materials, colours and a skin. */
function dressedBall() {
  const { points, faces } = merge(sphere(4), reversed(sphere(4)));
  const on = (name: string, width: number, at) => ({
    name,
    domain: 'vertex',
    width,
    values: new Float32Array(points.flatMap(at)),
  });
  return {
    positions: new Float32Array(points.flat()),
    corners: new Uint32Array(faces.flat()),
    materials: [{}, {}],
    faceMaterials: Uint32Array.from(faces, ([vertex]) => Number(points[vertex][0] > 0.3)),
    attributes: [
      on('color', 4, ([, y]) => [y * y, 0, 0, 1]),
      on('joints', 2, () => [1, 2]),
      on('weights', 2, ([, , z]) => [z * z, 1 - z * z]),
    ],
  };
}

const TIMES = ['id', 'milliseconds', 'residentMilliseconds', 'peakBytes', 'reason', 'sources'];
const digestOf = (value) =>
  createHash('sha256')
    .update(
      JSON.stringify(value, (key, field) => {
        if (TIMES.includes(key)) return undefined;
        return ArrayBuffer.isView(field)
          ? createHash('sha256')
              .update(field as Uint8Array)
              .digest('hex')
          : field;
      }),
    )
    .digest('hex');

const callsOn = (other, solid = 0, dressed = 0) => [
  ['inspect', {}],
  ['solidify', {}],
  ['boolean', { other, kind: 'difference' }],
  ['repair', {}],
  ['rebuild', { resolution: 32 }],
  ['simplify', { ratio: 0.1 }],
  ['remesh', { edge: 0.06, measure: false }],
  ['simplify', { mesh: dressed, maxError: 0.05, measure: false }],
  ['transform', { normalize: 'sphere', up: 'z', onPlate: true }],
  ['offset', { mesh: solid, distance: 0.1, cellSize: 0.1 }],
  ['hollow', { mesh: solid, wall: 0.2, drain: 0.2, cellSize: 0.1 }],
  ['cut', { mesh: solid, plane: 'x=0.5' }],
  ['sample', { surface: 5000, near: 5000, uniform: 5000 }],
  ['enhance', {}],
  ['normals', {}],
  ['render', { view: 'findings', size: '200x150' }],
  ['measure', { minWall: 0.5 }],
  ['compare', { other }],
  ['alignment', { other, fitScale: true }],
  ['windingOnGrid', { size: [48, 48, 48] }],
  ['windingOnGrid', { size: [16, 16, 16], signedDistance: true }],
  ['display', { budget: 5000 }],
];

describe('results on 1, 2 and 7 threads', () => {
  const chosen = process.env.MESHLENS_THREADS;
  after(() => {
    if (chosen) process.env.MESHLENS_THREADS = chosen;
    else delete process.env.MESHLENS_THREADS;
  });

  async function digestsOn(threads: number, path: string) {
    process.env.MESHLENS_THREADS = `${threads}`;
    const client = new EngineClient({ script: resolve('dist/engine.js') });
    const run = (name, params) => client.run(name, params, { backend: 'cpu' });
    try {
      assert.equal((await client.devices({ backend: 'cpu' })).threads, threads);
      const mesh = (await run('open', { path })).mesh.id;
      const other = (await run('transform', { mesh, up: 'x' })).mesh.id;
      const solid = (await run('solidify', { mesh })).mesh.id;
      const dressed = (await run('fromData', { data: dressedBall() })).mesh.id;
      const digests = [];
      for (const [name, params] of callsOn(other, solid, dressed)) {
        const outcome = await run(name, { mesh, ...params });
        const made = outcome.mesh && (await run('toData', { mesh: outcome.mesh.id }));
        digests.push(`${name} ${digestOf([outcome, made])}`);
      }
      return digests;
    } finally {
      client.dispose();
    }
  }

  it('are the same in every bit', async function () {
    this.timeout(300_000);
    const { points, faces } = bumpyBalls();
    const path = join(scratchFolder(), 'balls.off');
    const lines = [...points, ...faces.map((face) => [3, ...face])].map((line) => line.join(' '));
    writeFileSync(path, `OFF\n${points.length} ${faces.length} 0\n${lines.join('\n')}\n`);
    const onOne = await digestsOn(1, path);
    for (const threads of [2, 7]) assert.deepEqual(await digestsOn(threads, path), onOne);
  });

  it('are compared for every step', () => {
    const names = callsOn(0).map(([name]) => name);
    assert.deepEqual(
      STEP_NAMES.filter((name) => !names.includes(name)),
      [],
    );
  });
});
