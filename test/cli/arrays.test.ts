import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { needsPosix } from '../support/platform';
import { cube, keepFaces, merge, quadCube, sphere } from '../support/shapes';
import { assertClose, seededRandom } from '../support/vectors';
import { CLI, npy, Shell } from './support';

describe('meshlens normals', () => {
  const shell = new Shell();
  before(() => shell.writeObj('cube.obj', quadCube([-1, -1, -1], 2)));

  it("gives float32 vertex normals in the file's order", () => {
    shell.json('normals cube.obj -o n.npy');
    const { shape, values } = shell.readNpy('n.npy');
    assert.equal(shape, '(8, 3)');
    assert.ok(values instanceof Float32Array);
    assertClose(
      values,
      quadCube([-1, -1, -1], 2)
        .points.flat()
        .map((x) => x / Math.sqrt(3)),
      1e-6,
    );
  });

  it('gives a quad one normal, in double precision when asked', () => {
    shell.json('normals cube.obj -o n.npy --per face --precision double');
    const { values } = shell.readNpy('n.npy');
    assert.ok(values instanceof Float64Array);
    assertClose(values, [0, 0, -1, 0, 0, 1, 0, -1, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0], 1e-15);
  });

  it('saves them in a mesh', () => {
    shell.json('normals cube.obj -o with.obj');
    assert.match(shell.read('with.obj').toString(), /^vn -0\.57735\d* -0\.57735\d* -0\.57735/m);
  });
});

describe('meshlens winding', () => {
  const shell = new Shell();
  const points = [1.5, 1.5, 1.5, 0.5, 0.5, 1.25, 4, 0.5, 0.5];
  before(() => {
    shell.writeObj('cubes.obj', merge(cube([0, 0, 0], 2), cube([1, 1, 1], 2)));
    shell.writeObj(
      'bowl.obj',
      keepFaces(sphere(3), ([a]) => a[2] < 0.5),
    );
  });

  for (const [kind, file] of Object.entries({
    float64: npy(points),
    'big-endian float32': npy(points, { type: '>f4' }),
    'version 2': npy(points, { type: '<f4', version: 2 }),
    transposed: npy([1.5, 0.5, 4, 1.5, 0.5, 0.5, 1.5, 1.25, 0.5], { fortran: true }),
  })) {
    it(`reads ${kind} points`, () => {
      shell.write('p.npy', file);
      assert.equal(shell.json('winding cubes.obj -o w.npy --points p.npy').exact, true);
      assert.deepEqual(shell.readNpy('w.npy'), { shape: '(3,)', values: Float32Array.of(2, 1, 0) });
    });
  }

  it('gives no numbers for no points', () => {
    shell.write('p.npy', npy([]));
    shell.json('winding cubes.obj -o w.npy --points p.npy');
    assert.deepEqual(shell.readNpy('w.npy'), { shape: '(0,)', values: new Float32Array() });
  });

  for (const [file, message] of [
    ['1 2 3\n', /not a \.npy file/],
    [npy(points).subarray(0, 30), /damaged/],
    [npy(points, { type: '<i8' }), /float32 or float64/],
    [npy(points, { shape: '(9,)' }), /shape \(9\)/],
    [npy(points, { shape: '(9000000000, 3)' }), /ends after 3 of 9,000,000,000/],
    [npy([0, 0, 0, 1, NaN, 1]), /row 1 holds NaN/],
  ] as const) {
    it(`refuses points with ${message}`, () => {
      shell.write('p.npy', file);
      shell.refuses(
        'winding cubes.obj -o bad.npy --points p.npy',
        new RegExp(`^p\\.npy: .*${message.source}`),
      );
    });
  }

  it('refuses points from a named pipe, rather than wait for a writer', function () {
    needsPosix(this);
    execFileSync('mkfifo', ['pipe.npy'], { cwd: shell.folder });
    shell.refuses('winding cubes.obj -o bad.npy --points pipe.npy', /^pipe\.npy: .*not a file/);
  });

  it('samples cell centres, with z fastest', () => {
    shell.json('winding cubes.obj -o w.npy --grid 4,1,3 --bounds=-1,1,0,3,2,3');
    const values = Float32Array.of(0, 0, 0, 1, 1, 0, 1, 2, 1, 0, 1, 1);
    assert.deepEqual(shell.readNpy('w.npy'), { shape: '(4, 1, 3)', values });
  });

  it('grows the box by 5% a side', () => {
    const { bounds } = shell.json('winding cubes.obj -o w.npy --grid 2');
    assertClose([...bounds.min, ...bounds.max], [-0.15, -0.15, -0.15, 3.15, 3.15, 3.15], 1e-12);
  });

  it('writes the same bytes in many chunks', () => {
    assert.equal(shell.json('winding bowl.obj -o one.npy --grid 96').chunks, 1);
    assert.ok(shell.json('winding bowl.obj -o many.npy --grid 96 --memory-limit 1MiB').chunks > 3);
    assert.equal(shell.readNpy('one.npy').values.length, 96 ** 3);
    assert.ok(shell.read('one.npy').equals(shell.read('many.npy')));
  });

  it('gives signed distances, negative inside', () => {
    shell.writeObj('cube.obj', cube());
    shell.json('winding cube.obj -o d.npy --grid 3,1,1 --bounds=-0.25,0,0,2.75,1,1 --signed-distance');
    assertClose(shell.readNpy('d.npy').values, [-0.25, 0.25, 1.25], 1e-6);
  });

  it('keeps the old output, and leaves nothing else, on Ctrl-C', async function () {
    needsPosix(this);
    const random = seededRandom(1);
    shell.writeObj(
      'sieve.obj',
      keepFaces(sphere(6), () => random() < 0.5),
    );
    shell.write('old.npy', 'old');
    const before = shell.files();
    const args = 'winding sieve.obj -o old.npy --grid 400 --exact --backend cpu'.split(' ');
    const child = spawn(process.execPath, [CLI, ...args], { cwd: shell.folder });
    const exit = once(child, 'exit');
    while (shell.files().length === before.length && child.exitCode === null) await setTimeout(20);
    child.kill('SIGINT');
    assert.deepEqual(await exit, [130, null]);
    assert.deepEqual(shell.files(), before);
    assert.equal(shell.read('old.npy').toString(), 'old');
  });
});
