// The engine in its own process, and what may befall that process.
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { EngineClient } from '../../extension/engine/client';
import { needsCuda } from '../support/engine';
import { casePath, scratchFolder } from '../support/files';
import { instruments } from '../support/instruments';
import { sphere, unwelded } from '../support/shapes';

const clients: EngineClient[] = [];
function startClient(script = resolve('dist/engine.js')) {
  clients.push(new EngineClient({ script }));
  return clients.at(-1)!;
}
const instrumented = resolve('test/support/instrumented-process.cjs');
const disposeAll = () => clients.splice(0).forEach((client) => client.dispose());

async function untilGone(pid: number) {
  for (; ; await sleep(10)) {
    try {
      process.kill(pid, 0);
    } catch {
      return;
    }
  }
}

const openCubes = async (client: EngineClient) =>
  (await client.run('open', { path: casePath('overlapping-cubes.obj') })).mesh.id;

async function inOverlap(client: EngineClient, mesh: number, options = {}) {
  const outcome = await client.run(
    'windingAtPoints',
    { mesh, points: Float32Array.of(0.75, 0.75, 0.75) },
    options,
  );
  assert.equal(outcome.layer.values[0], 2);
  return outcome;
}

/** Minutes of work, which has begun when `begun` resolves. */
async function startLongJob(client: EngineClient, signal?: AbortSignal) {
  const { points, faces } = unwelded(sphere(5));
  const positions = Float32Array.from(points.flat(), (x, i) => x + 1e-3 * Math.sin(i));
  const { mesh } = await client.run('create', { positions, corners: Uint32Array.from(faces.flat()) });
  let onProgress!: () => void;
  const begun = new Promise<void>((resolve) => (onProgress = resolve));
  const job = client.run(
    'windingOnGrid',
    { mesh: mesh.id, size: [256, 256, 256], exact: true },
    { backend: 'cpu', memoryLimit: 16384, signal, onProgress },
  );
  return { job, begun };
}

describe("the engine's process", () => {
  afterEach(disposeAll);

  it('is replaced when killed, with its meshes, also those made from meshes since closed', async () => {
    const client = startClient();
    const file = await openCubes(client);
    const derived = (await client.run('normals', { mesh: file })).mesh.id;
    client.release(file);
    const first = client.pid!;
    process.kill(first, 'SIGKILL');
    await inOverlap(client, derived);
    assert.notEqual(client.pid, first);
    await assert.rejects(inOverlap(client, file), /closed/);
  });

  it('says so when a file has changed under a restart', async () => {
    const client = startClient();
    const path = join(scratchFolder(), 'changing.obj');
    copyFileSync(casePath('overlapping-cubes.obj'), path);
    const { mesh } = await client.run('open', { path });
    writeFileSync(path, 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    process.kill(client.pid!, 'SIGKILL');
    await assert.rejects(inOverlap(client, mesh.id), /has changed since it was opened/);
  });

  it('says so too when the change kept the counts and bounds, or was in a side file', async () => {
    const text = (x: number) => `mtllib paint.mtl\nusemtl a\nv 0 0 0\nv 4 4 4\nv ${x} 1 0\nf 1 2 3\n`;
    for (const [name, changed] of Object.entries({ 'a.obj': text(2), 'paint.mtl': 'newmtl a\nKd 0 1 0\n' })) {
      const [client, folder] = [startClient(), scratchFolder()];
      writeFileSync(join(folder, 'a.obj'), text(1));
      writeFileSync(join(folder, 'paint.mtl'), 'newmtl a\nKd 1 0 0\n');
      const { mesh } = await client.run('open', { path: join(folder, 'a.obj') });
      writeFileSync(join(folder, name), changed);
      process.kill(client.pid!, 'SIGKILL');
      await assert.rejects(client.run('arrays', { mesh: mesh.id }), /has changed since it was opened/);
    }
  });

  it('reports progress, can be cancelled, and is then free', async () => {
    const client = startClient();
    const controller = new AbortController();
    const { job, begun } = await startLongJob(client, controller.signal);
    await begun;
    controller.abort();
    await assert.rejects(job, { kind: 'cancelled' });
    await inOverlap(client, await openCubes(client));
  });

  it('ends with its client, even in the middle of a job', async () => {
    const client = startClient();
    const { job, begun } = await startLongJob(client);
    await begun;
    client.dispose();
    await assert.rejects(job, { kind: 'cancelled' });
    await untilGone(client.pid!);
  });

  it('goes on replaying a mesh for one request when another is cancelled', async () => {
    const client = startClient();
    const mesh = await openCubes(client);
    process.kill(client.pid!, 'SIGKILL');
    await untilGone(client.pid!);
    const controller = new AbortController();
    const [first, second] = [inOverlap(client, mesh, { signal: controller.signal }), inOverlap(client, mesh)];
    controller.abort();
    await assert.rejects(first, { kind: 'cancelled' });
    await second;
  });

  for (const [how, end] of Object.entries({
    'is killed': (client: EngineClient) => (process.kill(client.pid!, 'SIGKILL'), client.dispose()),
    'loses its client': (client: EngineClient) => client.dispose(),
  })) {
    it(`leaves no file behind when it ${how} while saving`, async () => {
      const [client, folder] = [startClient(), scratchFolder()];
      const positions = new Float32Array(9e6).map((_, i) => Math.sin(i));
      const { mesh } = await client.run('create', {
        positions,
        corners: new Uint32Array(3e6).map((_, i) => i),
      });
      const saving = client.run('save', { mesh: mesh.id, path: join(folder, 'a.stl'), text: true });
      while (readdirSync(folder).length === 0) await sleep(1);
      await sleep(5);
      end(client);
      await assert.rejects(saving);
      await untilGone(client.pid!);
      for (let i = 0; i < 200 && readdirSync(folder).length > 0; i++) await sleep(10);
      assert.deepEqual(readdirSync(folder), []);
    });
  }

  it("cannot be asked for the tests' instruments, which their own process has", async () => {
    for (const name of [...Object.keys(instruments), 'constructor']) {
      const refusal = { kind: 'usage', message: `there is no operation named ${name}` };
      const client = clients[0] ?? startClient();
      await assert.rejects(client.run(name, {}), refusal);
      const packed = { mesh: await openCubes(client), operation: name, key: '' };
      await assert.rejects(client.run('runAndPack', packed), refusal);
    }
    assert.equal((await startClient(instrumented).run('requireMemory', { bytes: 1 })).warnings.length, 0);
  });

  it('rejects, and does not loop, when it cannot start', async () => {
    const client = new EngineClient({ script: join(scratchFolder(), 'missing.js') });
    await assert.rejects(client.devices(), { kind: 'crashed', message: /exit code 1/ });
  });
});

describe("the engine's process, on a GPU that fails [cuda]", () => {
  needsCuda();
  afterEach(disposeAll);

  it('answers on the CPU after a CUDA fault, and is back on the GPU in a new process', async () => {
    const client = startClient(instrumented);
    const mesh = await openCubes(client);
    await client.devices();
    const first = client.pid!;
    const { backend, warnings } = await client.run('provokeFault', {});
    assert.equal(backend, 'cpu');
    assert.match(warnings[0], /CUDA failed/);
    await untilGone(first);
    assert.equal((await inOverlap(client, mesh, { backend: 'cuda' })).backend, 'cuda');
  });

  it('works in chunks, or on the CPU, while another process holds the memory', async () => {
    const [client, rival] = [startClient(), startClient(instrumented)];
    const mesh = await openCubes(client);
    await client.devices();
    await rival.run(
      'hoardMemory',
      { mesh: await openCubes(rival), leave: 160 * 2 ** 20 },
      { backend: 'cuda' },
    );

    const grid = await client.run('windingOnGrid', { mesh, size: [400, 400, 400] });
    assert.ok(grid.backend === 'cuda' && grid.chunks > 1);
    assert.equal(grid.layer.values[(200 * 400 + 200) * 400 + 200], 2);

    const positions = new Float32Array(9 * 2 ** 22).map((_, i) => Math.sin(i));
    const large = await client.run('create', {
      positions,
      corners: new Uint32Array(3 * 2 ** 22).map((_, i) => i),
    });
    const { backend, warnings } = await client.run('normalLayer', { mesh: large.mesh.id });
    assert.equal(backend, 'cpu');
    assert.match(warnings[0], /needs about .* and the GPU has .* free/);
  });
});
