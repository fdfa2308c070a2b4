import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { STEP_NAMES } from '../../extension/protocol/steps';
import { Shell } from '../cli/support';
import { cube, keepFaces, quadCube, type Shape, sphere } from '../support/shapes';

const arraysOf = ({ points, faces }: Shape) => ({ positions: points.flat(), triangles: faces.flat() });

describe('the library', () => {
  const shell = new Shell();
  let library, open;
  before(() => {
    // By the package's own name, which goes through its "exports".
    library = createRequire(resolve('package.json'))('meshlens');
    ({ open } = library);
  });
  const refuses = (work: Promise<unknown>, kind: string, message: RegExp) =>
    assert.rejects(work, { name: 'MeshLensError', kind, message });

  it('has a method for each step, and declares exactly what it has', async () => {
    assert.deepEqual(Object.keys(library).sort(), ['MeshLensError', 'open']);
    const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(await open(arraysOf(cube()))));
    const [body] = /^export interface Mesh<.*?^}/ms.exec(readFileSync('dist/library/index.d.ts', 'utf8'));
    const declared = [...body.matchAll(/^ {2}(\w+)\(/gm)].map(([, name]) => name);
    assert.deepEqual(methods.sort(), [...declared, 'constructor'].sort());
    for (const name of [...STEP_NAMES, 'measure', 'compare', 'render', 'sample'])
      assert.ok(methods.includes(name), name);
  });

  it('takes a cube from another, and leaves both as they were', async () => {
    const [a, b] = await Promise.all(
      [cube([0, 0, 0], 2), cube([1, 1, 1], 2)].map((shape) => open(arraysOf(shape))),
    );
    const rest = await a.boolean(b, { kind: 'difference' });
    assert.equal((await a.inspect()).volume, 8);
    await Promise.all([a.close(), b.close()]);
    assert.equal((await rest.inspect()).volume, 7);
    assert.ok(rest.result.changed && !('preview' in rest.result) && !('mesh' in rest.result));
    assert.deepEqual(
      [...(await rest.winding([0.5, 0.5, 0.5, 1.5, 1.5, 1.5])).values].map(Math.round).map(Math.abs),
      [1, 0],
    );
    await a.close();
    await refuses(a.inspect(), 'usage', /has been closed/);
  });

  it('gives arrays back as they came, whatever became of the originals', async () => {
    const { positions, triangles } = arraysOf(cube([1e7 + 0.1, 0, 0]));
    const given = { positions: Float64Array.from(positions), triangles: Int16Array.from(triangles) };
    const opening = open({ ...given, attributes: { color: positions.map((_, k) => (k % 3) / 2) } });
    given.positions.fill(0);
    const back = await (await open(await (await opening).arrays())).arrays();
    assert.deepEqual(back.positions, Float64Array.from(positions));
    assert.deepEqual(back.triangles, Uint32Array.from(triangles));
    assert.deepEqual([...back.attributes.color.subarray(4, 8)], [0, 0.5, 1, 1]);
    assert.equal(back.positions.buffer.byteLength, 8 * positions.length);
  });

  it('cuts polygons into triangles, and welds when asked', async () => {
    shell.writeObj('quads.obj', quadCube());
    const quads = await open(pathToFileURL(join(shell.folder, 'quads.obj')));
    assert.equal((await (await open(await quads.arrays())).inspect()).volume, 1);
    await quads.save(join(shell.folder, 'cube.stl'));
    const stl = await open(join(shell.folder, 'cube.stl'));
    assert.equal((await stl.arrays()).positions.length, 3 * 36);
    assert.equal((await stl.arrays({ layout: 'welded' })).positions.length, 3 * 8);
  });

  it('tells where a hole is', async () => {
    const box = await open(arraysOf(keepFaces(cube(), (corners) => corners.some(([, , z]) => z < 1))));
    const { total, places } = await box.findings('holes');
    assert.deepEqual([total, places[0].bounds], [1, { min: [0, 0, 1], max: [1, 1, 1] }]);
  });

  it("hands over an operation's arrays, each in a buffer of its own", async () => {
    const mesh = await open(arraysOf(cube()));
    const { png } = await mesh.render({ size: '96x64' });
    assert.equal(PNG.sync.read(Buffer.from(png.buffer)).width, 96);
    const { surface } = await mesh.sample({ surface: 10 });
    assert.equal(surface.buffer.byteLength, 4 * 30);
  });

  it('writes the bytes that `meshlens run` writes', async () => {
    shell.writeObj('ball.obj', sphere(2));
    const steps = ['--step', 'simplify triangles=100', '--step', 'transform height=80mm up=z'];
    assert.equal(shell.run(['run', 'ball.obj', '-o', 'run.glb', '--assume-unit', 'in', ...steps]).status, 0);
    const small = await (
      await open(join(shell.folder, 'ball.obj'), { assumeUnit: 'in' })
    ).simplify({ triangles: 100 });
    await (await small.transform({ height: '80mm', up: 'z' })).save(join(shell.folder, 'library.glb'));
    assert.deepEqual(shell.read('library.glb'), shell.read('run.glb'));
  });

  it('reports progress, stops when told to, and goes on working', async () => {
    const ball = await open(arraysOf(sphere(4)), { memoryLimit: 2 ** 24 }); // so many chunks, each of which reports
    const controller = new AbortController();
    const rebuilding = ball.rebuild({
      resolution: 400,
      signal: controller.signal,
      onProgress: () => controller.abort('enough'),
    });
    await assert.rejects(rebuilding, { kind: 'cancelled', cause: 'enough' });
    await refuses(ball.inspect({ signal: controller.signal }), 'cancelled', /cancelled/);
    assert.equal((await ball.inspect()).sound, true);
  });

  it('names what is wrong, with its kind', async () => {
    const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
    const mesh = await open({ positions, triangles: [0, 1, 2] });
    await refuses(open('missing.stl'), 'input', /^missing\.stl: /);
    await refuses(open(Buffer.from('solid')), 'usage', /needs a path/);
    await refuses(open({ vertices: positions }), 'usage', /no array "vertices"/);
    await refuses(open({ positions: [[0, 0, 0]] }), 'usage', /flat array/);
    await refuses(open({ positions: positions.with(4, NaN) }), 'input', /row 1 of positions has NaN/);
    await refuses(open({ positions, triangles: [0, 1, 2, 0, 1, -1] }), 'input', /row 1 of triangles has -1/);
    await refuses(open({ positions, attributes: { color: positions.map(() => 255) } }), 'usage', /0 to 1/);
    await refuses(mesh.simplify({ triangle: 4 }), 'usage', /^simplify: there is no option "triangle"/);
    await refuses(mesh.winding([0, 0, 0], { streamTo: 'x' }), 'usage', /no option "streamTo"/);
    await refuses(mesh.enhance(3), 'usage', /options must be an object/);
    await refuses(mesh.compare('other.stl'), 'usage', /needs a mesh/);
    await refuses(mesh.repair({ weldTolerance: '1mm' }), 'usage', /has no unit.*with assumeUnit/);
    await refuses(mesh.save(join(shell.folder, 'nowhere/a.stl')), 'input', /a\.stl: cannot be written/);
  });
});
