// The real addon, on a machine that is said to have little memory.
import assert from 'node:assert/strict';

import { Engine } from '../../extension/engine/engine';
import { loadAddon } from '../../extension/engine/load-addon';

const MiB = 2 ** 20;

async function stripOnSmallMachine(triangles: number, freeHostMemory: number) {
  const real = loadAddon();
  real.dropCaches('cpu'); // What other tests hold would count as available.
  const started: string[] = [];
  let free = 1024 * MiB;
  const engine = new Engine({
    addon: Object.assign(Object.create(real), {
      start(request, onProgress) {
        started.push(request.name);
        return real.start({ ...request, freeHostMemory: free }, onProgress);
      },
    } satisfies Partial<typeof real>),
  });
  const positions = new Float32Array(3 * (triangles + 2)).map(
    (_, i) => [Math.floor(i / 6), ((i - 1) / 3) % 2, 0][i % 3],
  );
  const corners = new Uint32Array(3 * triangles).map((_, i) => Math.floor(i / 3) + (i % 3));
  const mesh = (await engine.run('create', { positions, corners })).mesh.id;
  free = freeHostMemory;
  return { engine, mesh, started };
}

describe('with too little memory', () => {
  it('refuses a large job before it starts, with both figures', async () => {
    const { engine, mesh, started } = await stripOnSmallMachine(4e6, MiB);
    await assert.rejects(engine.run('simplify', { mesh, maxError: 1 }, { backend: 'cpu' }), {
      kind: 'memory',
      message: /needs about 1\.3 GiB of memory, and the machine has [\d.]+ MiB free/,
    });
    assert.ok(!started.includes('simplify'));
    engine.dispose();
  });

  it('stops a job that outgrows what is free, and keeps the mesh', async () => {
    const { engine, mesh } = await stripOnSmallMachine(1e5, MiB);
    await assert.rejects(engine.run('normalLayer', { mesh }, { backend: 'cpu' }), {
      kind: 'memory',
      message: /is in use, and another .* was needed/,
    });
    assert.equal((await engine.run('arrays', { mesh })).corners.length, 3e5);
    engine.dispose();
  });
});
