// What is particular to the WebAssembly engine. `npm run test:wasm` runs this, and the other suites on it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs, { cpSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { mock } from 'node:test';
import { mendFileAccess } from '../../extension/engine/wasm';
import { type Arrays, subdivided } from '../bench/workloads';
import { engine, on } from '../support/engine';
import { casePath, scratchFolder } from '../support/files';
import { cube, torus } from '../support/shapes';

describe('the WebAssembly engine', function () {
  this.timeout(600_000);
  const { run, load, open } = on('cpu');
  const folder = scratchFolder();
  before(function () {
    if (process.env.MESHLENS_ENGINE !== 'wasm') this.skip();
  });

  afterEach(() => mock.restoreAll());

  it('is the one under test, and has no CUDA', async () => {
    const devices = await engine.devices();
    assert.equal(devices.engine, 'wasm');
    assert.match(devices.reason, /^MESHLENS_ENGINE .*WebAssembly.*no CUDA/);
  });

  for (const [kind, addon, reason] of [
    ['missing', undefined, /no native engine for \w+-\w+, so the WebAssembly/],
    ['unloadable', 'for another processor', /did not load on this .*\(.+\), so the WebAssembly/],
  ] as const) {
    it(`takes over where the native addon is ${kind}, and says so`, function () {
      if (addon && process.platform !== 'linux') this.skip(); // Only Linux tries it.
      const dist = join(folder, kind);
      cpSync('dist', dist, { recursive: true, filter: (file) => !file.endsWith('.node') });
      if (addon) {
        mkdirSync(join(dist, 'native'), { recursive: true });
        writeFileSync(join(dist, 'native/meshlens.node'), addon);
      }
      const args = [join(dist, 'cli.js'), 'inspect', casePath('open-box.obj'), '--json'];
      const env = { ...process.env, MESHLENS_ENGINE: undefined };
      const result = JSON.parse(execFileSync(process.execPath, args, { env, cwd: folder }).toString());
      assert.equal(result.holes, 1);
      assert.match(result.reason, reason);
    });
  }

  it('writes and reads a file whose path has spaces and letters of any script', async () => {
    const path = join(folder, 'Zoë 的 mesh 🫖.ply');
    await run('save', { mesh: await load(cube()), path });
    assert.equal((await run('open', { path })).mesh.triangles, 12);
  });

  it('opens a long path that is separated as on Windows', () => {
    const names = [folder, 'a'.repeat(150), 'b'.repeat(150)];
    mkdirSync(join(...names), { recursive: true });
    writeFileSync(join(...names, 'mesh.stl'), 'found');
    const script = resolve('dist/wasm/meshlens.cjs');
    const emscripten = createRequire(script)(script)();
    mendFileAccess(emscripten, '\\');
    const stream = emscripten.FS.open([...names, 'mesh.stl'].join('\\'), 0);
    assert.equal(emscripten.FS.fstat(stream.fd).size, 'found'.length);
    emscripten.FS.close(stream);
  });

  // Windows gives UNKNOWN for a file of a cloud drive that is offline.
  for (const call of ['openSync', 'fstatSync', 'readSync', 'writeSync', 'closeSync'] as const) {
    it(`does not take an unknown error of ${call} for success`, async () => {
      const [mesh, path] = [await load(cube()), join(folder, 'cube.stl')];
      await run('save', { mesh, path });
      const { closeSync } = fs;
      const fail = (descriptor) => {
        if (call === 'closeSync') closeSync(descriptor); // Windows would hold the file otherwise.
        throw Object.assign(new Error('unknown error'), { code: 'UNKNOWN' });
      };
      // The first fstat is part of Emscripten's open.
      mock.method(fs, call).mock.mockImplementationOnce(fail, call === 'fstatSync' ? 1 : 0);
      const work = /write|close/.test(call) ? run('save', { mesh, path }) : open(path);
      await assert.rejects(work, { kind: 'input', message: /^cannot be (read|written): I\/O error/ });
    });
  }

  it('counts the memory that it has freed, which the system does not', async () => {
    const arrays = { positions: new Float32Array(3 * 2 ** 20), corners: new Uint32Array() };
    const create = async () => (await run('create', arrays)).mesh.id;
    for (const mesh of [await create(), await create()]) engine.release(mesh);
    mock.method(process, 'constrainedMemory', () => 1); // as in a container that is full
    engine.release(await create());
  });

  it('opens and inspects five million triangles', async () => {
    const { points, faces } = torus(200, 50);
    let arrays: Arrays = {
      positions: new Float32Array(points.flat()),
      corners: new Uint32Array(faces.flat()),
    };
    for (let level = 0; level < 4; level++) arrays = subdivided(arrays);
    const path = join(folder, 'torus.stl');
    const made = (await run('create', arrays)).mesh.id;
    await run('save', { mesh: made, path });
    engine.release(made);

    const mesh = await open(path);
    const { inspection } = await run('inspect', { mesh });
    engine.release(mesh);
    const { triangles, vertices, components, closed, selfIntersections, buriedFaces } = inspection;
    assert.deepEqual(
      [triangles, vertices, components, closed, selfIntersections, buriedFaces],
      [5_120_000, 2_560_000, 1, true, 0, 0],
    );
  });

  it('refuses a mesh that its memory cannot hold, and goes on working', async () => {
    const [path, triangles] = [join(folder, 'huge.stl'), 120e6];
    const header = Buffer.alloc(84);
    header.writeUInt32LE(triangles, 80);
    writeFileSync(path, header);
    truncateSync(path, 84 + 50 * triangles); // sparse, and past what 32 bits can count
    await assert.rejects(open(path), { kind: 'memory', message: /WebAssembly engine holds 4 GiB/ });
    assert.equal((await run('inspect', { mesh: await load(cube()) })).inspection.volume, 1);
  });

  it('works above 2 GiB, where an address looks negative, until memory is full', async () => {
    const ballast = { positions: new Float32Array(3 * 2 ** 24), corners: new Uint32Array() };
    const held = [];
    const hold = async () => held.push((await run('create', ballast)).mesh.id);
    try {
      while (held.length * ballast.positions.byteLength < 2.2 * 2 ** 30) await hold();
      // Larger than any gap that is left further down.
      const positions = ballast.positions.slice().fill(7, -3);
      const { mesh } = await run('create', { ...ballast, positions });
      held.push(mesh.id);
      assert.deepEqual([...(await run('arrays', { mesh: mesh.id })).positions.subarray(-4)], [0, 7, 7, 7]);
      const fill = async () => {
        while (held.length < 22) await hold();
      };
      await assert.rejects(fill, { kind: 'memory', message: /WebAssembly engine holds 4 GiB/ });
    } finally {
      for (const mesh of held) engine.release(mesh);
    }
  });
});
