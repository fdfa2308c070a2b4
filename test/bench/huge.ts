// A scan of 100M triangles, opened as the editor opens it, and grids that are far larger than their memory limit.
import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, readSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

import { EngineClient } from '../../extension/engine/client';
import type { Backend } from '../../extension/protocol/engine';
import { cellCentre, sumOfSolidAngles } from '../references/winding';
import { engine, on } from '../support/engine';
import { modelAt, scratchFolder } from '../support/files';
import { seededRandom } from '../support/vectors';
import { againstTarget, rounded, type Suite, table } from './suite';
import { makeWorkload, unweldedArrays } from './workloads';

type Report = (job: string, value: number, target?: number, check?: string) => void;

const COPIES = 6;
const MiB = 2 ** 20;

/** In a process of its own, so that its peak memory is the engine's alone. */
async function withFreshEngine(work: (client: EngineClient, peakBytes: () => number) => Promise<void>) {
  const client = new EngineClient({ script: resolve('dist/engine.js') });
  const peakBytes = () =>
    1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${client.pid}/status`, 'utf8'))![1]);
  await work(client, peakBytes).finally(() => client.dispose());
}

/** The large workload, several times side by side. */
async function writeScan(path: string) {
  const { run } = on('cpu');
  const one = await makeWorkload(on('cpu'), 'large');
  const positions = new Float32Array(COPIES * one.positions.length);
  const corners = new Uint32Array(COPIES * one.corners.length);
  const step = 2.5 * one.positions.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  for (let copy = 0; copy < COPIES; copy++) {
    const shift = [(copy % 3) * step, Math.floor(copy / 3) * step, 0];
    positions.set(
      one.positions.map((x, i) => x + shift[i % 3]),
      copy * one.positions.length,
    );
    corners.set(
      one.corners.map((v) => v + (copy * one.positions.length) / 3),
      copy * one.corners.length,
    );
  }
  const { mesh } = await run('create', { positions, corners });
  await run('save', { mesh: mesh.id, path });
  engine.release(mesh.id);
}

async function scan(path: string, backend: Backend, report: Report) {
  await writeScan(path);
  await withFreshEngine(async (client, peakBytes) => {
    const asked = performance.now();
    const seconds = () => (performance.now() - asked) / 1000;
    const { mesh } = await client.run('open', { path });
    report(`open ${rounded(mesh.triangles / 1e6)}M triangles, s`, seconds());

    const { display } = await client.run('display', { mesh: mesh.id, budget: 100_000 }, { backend });
    assert.ok(display.standIn && display.triangles.length > 3 * 20_000);
    report('first stand-in, s from the request', seconds(), 4, `${display.triangles.length / 3} triangles`);

    const { inspection } = await client.run('inspect', { mesh: mesh.id }, { backend });
    assert.deepEqual([inspection.components, inspection.closed], [COPIES, true]);
    report('all findings, s from the request', seconds(), 12, `${COPIES} closed parts`);

    const simple = await client.run('simplify', { mesh: mesh.id, ratio: 0.01 }, { backend });
    assert.ok(simple.reachedTarget);
    report(
      'simplify to 1% and measure, s',
      simple.milliseconds / 1000,
      10,
      `${simple.mesh.triangles} triangles`,
    );
    report(
      'peak host memory, × the file',
      peakBytes() / statSync(path).size,
      4,
      `${rounded(peakBytes() / MiB)} MiB`,
    );
  });
}

async function streamedGrid(path: string, backend: Backend, report: Report) {
  const [size, memoryLimit, targetMiB]: [[number, number, number], number, number?] =
    backend === 'cuda' ? [[2048, 2048, 2048], 1024 * MiB] : [[512, 512, 1024], 64 * MiB, 400];
  await withFreshEngine(async (client, peakBytes) => {
    const mesh = (await client.run('open', { path: modelAt('stanford-bunny.obj') })).mesh.id;
    const params = { mesh, size, streamTo: path };
    const { bounds, chunks, milliseconds } = await client.run('windingOnGrid', params, {
      backend,
      memoryLimit,
    });
    const cells = size[0] * size[1] * size[2];
    assert.equal(statSync(path).size, 4 * cells);

    const random = seededRandom(3);
    const samples = [0, cells - 1, ...Array.from({ length: 300 }, () => Math.floor(random() * cells))];
    const { positions, triangles } = await client.run('arrays', { mesh });
    const soup = unweldedArrays({ positions: Float32Array.from(positions), corners: triangles }).positions;
    const expected = sumOfSolidAngles(
      soup,
      samples.map((cell) => cellCentre(bounds, size, cell)),
    );
    const [file, value] = [openSync(path, 'r'), new Float32Array(1)];
    const errors = samples.map((cell, i) => {
      readSync(file, value, 0, 4, 4 * cell);
      return Math.abs(value[0] - expected[i]);
    });
    closeSync(file);
    assert.ok(Math.max(...errors) < 1e-3, `off by ${Math.max(...errors)}`);
    const check = `${chunks} chunks; error ${Math.max(...errors).toExponential(1)}`;
    report(`grid ${size.join('×')} in ${memoryLimit / MiB} MiB, s`, milliseconds / 1000, undefined, check);
    report('peak host memory, MiB', peakBytes() / MiB, targetMiB);
  });
}

export const huge: Suite = async ({ backend, wanted }) => {
  const print = table(['job', 42], ['figure', 8], ['target', 11], ['check']);
  const results: object[] = [];
  const report: Report = (job, value, target, check = '') => {
    print(job, rounded(value), againstTarget(value, target), check);
    results.push({ job, value, target, check });
  };
  const path = `${scratchFolder()}/huge.ply`;
  if (wanted('scan', backend === 'cuda'))
    await scan(path, backend, report).finally(() => rmSync(path, { force: true }));
  if (wanted('grid')) await streamedGrid(path, backend, report).finally(() => rmSync(path, { force: true }));
  return results;
};
