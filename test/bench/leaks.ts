// Memory over 200 rounds of rewriting a file, opening it, working on it and closing it.
import assert from 'node:assert/strict';

import { engine, on } from '../support/engine';
import { modelAt, scratchFolder } from '../support/files';
import { rounded, type Suite, table } from './suite';

const MiB = 2 ** 20;

export const leaks: Suite = async ({ backend }) => {
  const { run, open } = on(backend);
  const path = `${scratchFolder()}/step.ply`;
  const source = await open(modelAt('fandisk.obj'));
  const print = table(['round', 6], ['process MiB', 12], ['arrays MiB', 11], ['GPU free MiB', 13]);
  const results = [];
  for (let round = 1; round <= 200; round++) {
    await run('save', { mesh: source, path });
    const mesh = await open(path);
    await run('display', { mesh });
    await run('inspect', { mesh });
    await run('windingOnGrid', { mesh, size: [64, 64, 64] });
    engine.release((await run('simplify', { mesh, ratio: 0.5, measure: false })).mesh.id);
    engine.release(mesh);
    if (round % 40 !== 0) continue;
    const { peakBytes: arrays } = await run('requireMemory', { bytes: 0 });
    const { devices, device } = await engine.devices({ backend });
    const gpuFree = device === null ? null : devices[device].freeMemory;
    const { rss } = process.memoryUsage();
    print(String(round), rounded(rss / MiB), rounded(arrays / MiB), gpuFree ? rounded(gpuFree / MiB) : '');
    results.push({ round, rss, arrays, gpuFree });
  }
  engine.release(source);
  assert.equal(results.at(-1)!.arrays, results[0].arrays);
  return results;
};
