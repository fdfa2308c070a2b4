// What making a solid says and does at its edges.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { casePath } from '../support/files';
import { cube, merge, moved, sphere } from '../support/shapes';
import { Shell } from './support';

describe('meshlens solidify and boolean', () => {
  const shell = new Shell();

  it('drop a stray vertex of a mesh that is closed and crosses nothing', () => {
    shell.writeObj(
      'spike.obj',
      moved(sphere(3), ([x, y, z]) => [x === 1 ? 1e9 : x, y, z]),
    );
    const { before, after } = shell.json('solidify spike.obj -o spike.stl');
    assert.deepEqual([before.closed, before.strayVertices, after.sound], [true, 1, true]);
    assert.ok(after.bboxMax[0] < 1.1);
  });

  it('warn of a sheet that was thickened, and name the file where there are several', () => {
    shell.writeObj('sheet.obj', {
      points: [
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
      ],
      faces: [[0, 1, 2]],
    });
    shell.writeObj('cube.obj', cube());
    const { stderr } = shell.run('solidify cube.obj sheet.obj -o {name}.stl');
    assert.match(stderr, /^warning: sheet.obj: Open surfaces that were given a thickness.*: 1\./m);
  });

  it('warn where only one mesh has a unit', () => {
    shell.write('inch.3mf', readFileSync(casePath('faults/cube-1-inch.3mf')));
    const warningsOf = (more) =>
      shell.json(`boolean union cube.obj inch.3mf -o both.obj${more}`).warnings.join();
    assert.match(warningsOf(''), /Only one of the meshes has a unit/);
    assert.doesNotMatch(warningsOf(' --assume-unit in'), /Only one|converted/);
  });

  it('are what repair points to where rounding alone spoils the file', () => {
    shell.writeObj('gap.obj', merge(cube(), cube([1 + 1e-9, 0, 0])));
    assert.match(
      shell.json('repair gap.obj -o gap.stl').warnings.join(),
      /Rounding .* non-manifold edges.*solidify/,
    );
    assert.equal(shell.json('solidify gap.obj -o gap.stl').after.sound, true);
  });
});
