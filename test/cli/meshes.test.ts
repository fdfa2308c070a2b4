import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { casePath, publicPath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed, sphere } from '../support/shapes';
import { assertClose, scale } from '../support/vectors';
import { Shell } from './support';

const openBox = keepFaces(cube(), (_, face) => face >= 2);

describe('meshlens inspect', () => {
  const shell = new Shell();
  before(() => {
    mkdirSync(join(shell.folder, 'parts'));
    mkdirSync(join(shell.folder, 'nothing'));
    shell.writeObj('parts/cube.obj', cube([0, 0, 0], 2));
    shell.write('parts/empty.stl', '');
    shell.writeObj('parts/open.obj', openBox);
  });

  it('counts and measures', () => {
    const { file, triangles, vertices, edges, closed, area, volume, bboxMax } =
      shell.json('inspect parts/cube.obj');
    assert.deepEqual([file, triangles, vertices, edges, closed], ['parts/cube.obj', 12, 8, 18, true]);
    assertClose([area, volume, ...bboxMax], [24, 8, 2, 2, 2], 1e-12);
    assert.match(shell.run('inspect parts/cube.obj').stdout, /Watertight[^]*Size +2 × 2 × 2[^]*Volume +8\n/);
  });

  it('finds its Draco decoder from the bundle', function () {
    const model = publicPath(this, 'formats/gltf/Box_Draco.glb');
    shell.write('draco.glb', readFileSync(model));
    assert.equal(shell.json('inspect draco.glb').triangles, 12);
  });

  it('exits 1 only for the counts that it is told to fail on', () => {
    assert.equal(shell.run('inspect parts/open.obj --fail-on selfIntersections').status, 0);
    const { status, stdout } = shell.run('inspect parts/open.obj parts/cube.obj --fail-on buriedFaces,holes');
    assert.equal(status, 1);
    assert.match(stdout, /Fails on +holes\n[^]*2 files: 1 sound, 1 with defects. Failed: parts\/open.obj\n$/);
  });

  it('goes on past a file that cannot be read, and then exits 2', () => {
    const { status, stdout, stderr } = shell.run('inspect parts --json --fail-on holes');
    const [first, second, third] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.equal(status, 2);
    assert.deepEqual([first.holes, Object.keys(second), third.holes], [0, ['file', 'error'], 1]);
    assert.match(stderr, /^parts\/empty\.stl: .*empty.*\n.*Failed: parts\/empty.stl, parts\/open.obj\n$/);
  });

  it('does not pass a folder without meshes', () => shell.refuses('inspect nothing', /no mesh files/));

  it('finds the flaws that the sample is made with', () => {
    const found = shell.json(`inspect ${resolve('media/sample.ply')}`);
    assert.deepEqual(
      [found.holes, found.components, found.degenerateTriangles, found.nonManifoldEdges],
      [1, 4, 0, 0],
    );
    for (const field of ['misorientedEdges', 'selfIntersections', 'buriedFaces', 'insideOutFaces']) {
      assert.ok(found[field] > 0, field);
    }
  });
});

describe('commands that write a mesh', () => {
  const shell = new Shell();
  const faceLines = (name) => shell.read(name).toString().match(/^f /gm).length;
  before(() => {
    shell.writeObj('sphere.obj', sphere(4));
    shell.writeObj('open.obj', openBox);
  });

  for (const format of ['stl', 'ply', 'off', 'gltf', 'glb', '3mf']) {
    it(`convert goes to ${format} and back`, () => {
      shell.json(`convert sphere.obj sphere.${format}`);
      shell.json(`convert sphere.${format} back.obj`);
      assert.equal(faceLines('back.obj'), 2048);
    });
  }

  it('convert writes text when asked', () => {
    shell.json('convert open.obj text.stl --text');
    assert.equal(
      shell
        .read('text.stl')
        .toString()
        .match(/facet normal/g).length,
      10,
    );
  });

  for (const target of ['--triangles 512', '--ratio 0.25 --method shortest-edge']) {
    it(`simplify reaches ${target}`, () => {
      const { triangles, reachedTarget, error } = shell.json(`simplify sphere.obj -o less.obj ${target}`);
      assert.deepEqual([triangles, reachedTarget, faceLines('less.obj')], [512, true, 512]);
      assert.ok(0 < error.rms && error.rms < error.max && error.max < 0.1);
    });
  }

  it('simplify stays within --max-error', () => {
    const { triangles, error } = shell.json('simplify sphere.obj -o less.obj --max-error 0.05');
    assert.ok(triangles < 512 && error.max <= 0.05);
  });

  it('enhance moves nothing at a boost of 0, and takes a negative one', () => {
    assert.equal(shell.json('enhance sphere.obj -o same.obj --boost=0').maxDisplacement, 0);
    assert.ok(shell.json('enhance sphere.obj -o smooth.obj --boost=-1').maxDisplacement > 0);
  });

  it('repair closes a box', () => {
    const { before, after } = shell.json('repair open.obj -o closed.obj');
    assert.deepEqual([before.holes, after.holes, faceLines('closed.obj')], [1, 0, after.triangles]);
    assertClose(after.volume, 1, 1e-6);
    assert.equal(shell.json('repair open.obj -o closed.obj --skip fillHoles,weld').after.holes, 1);
  });

  it('repair rebuilds overlapping cubes as one solid', () => {
    shell.writeObj('cubes.obj', merge(cube(), cube([0.5, 0.5, 0.5])));
    const { before, after } = shell.json('repair cubes.obj -o solid.obj --rebuild 48');
    assert.deepEqual([before.components, after.components, after.closed], [2, 1, true]);
    assertClose(after.volume, 1.875, 0.04);
  });

  it('simplify warns of defects that it introduces, unless told not to look', () => {
    // The wall of this hollow ball is much thinner than a coarse mesh can follow.
    const cavity = reversed(
      moved(sphere(3), ([x, y, z]) => scale([0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y, z], 0.99)),
    );
    shell.writeObj('ball.obj', merge(sphere(4), cavity));
    const args = 'simplify ball.obj -o coarse.obj --triangles 60';
    assert.match(shell.json(args).warnings.join(), /more self-intersections/);
    assert.deepEqual(shell.json(`${args} --no-check`).warnings, []);
  });
});

describe('meshlens compare', () => {
  it('gives the known answers for offset cubes, and names the file that is missing', () => {
    const shell = new Shell();
    shell.writeObj('a.obj', cube());
    shell.writeObj('b.obj', cube([0.25, 0, 0]));
    const { max, aToB, bToA, volumeIoU } = shell.json('compare a.obj b.obj');
    assertClose([max, aToB.max, bToA.max], [0.25, 0.25, 0.25], 1e-6);
    assertClose(volumeIoU, 0.75 / 1.25, 0.01);
    shell.refuses('compare a.obj c.obj', /^c\.obj: /);
  });

  it('converts units and says so, unless told to ignore them', () => {
    const shell = new Shell();
    const command = `compare ${casePath('faults/cube-1-inch.3mf')} ${casePath('faults/cube-25.4-mm.3mf')}`;
    assertClose(shell.json(command).max, 0, 1e-6);
    assert.match(shell.run(command).stdout, /the second was converted from mm to in/);
    assertClose(shell.json(`${command} --ignore-units`).max, 21.13, 0.01);
  });
});
