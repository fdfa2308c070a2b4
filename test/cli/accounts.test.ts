import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { casePath } from '../support/files';
import { Shell } from './support';

describe('what the command line says of its result', () => {
  const shell = new Shell();
  before(() => {
    const cases = ['prusa-negative-volume.3mf', 'plate.stl', 'cube-1-inch.3mf', 'label.obj', 'label.mtl'];
    for (const name of cases) copyFileSync(casePath(`faults/${name}`), join(shell.folder, name));
  });

  it('counts the triangles that were written', () => {
    for (const command of ['convert', 'transform --on-plate', 'run --step repair']) {
      const { triangles } = shell.json(`${command} prusa-negative-volume.3mf -o drilled.stl`);
      assert.equal(triangles, shell.read('drilled.stl').readUInt32LE(80), command);
    }
  });

  it('warns of figures that leave negative parts in', () => {
    const said = (args) => shell.json(args).warnings.join();
    const sampling = 'sample prusa-negative-volume.3mf -o s.npz --uniform 10';
    assert.match(said(sampling), /^Its negative parts are not cut out/);
    assert.doesNotMatch(said(`${sampling} --to-solid`), /not cut out/);
    assert.match(said('compare plate.stl prusa-negative-volume.3mf'), /^The second mesh's negative parts/);
  });

  it("warns of losing a file's own unit, and not the assumed one", () => {
    const said = (args) => shell.json(`${args} -o unit.obj --assume-unit mm`).warnings.join();
    assert.equal(said('convert plate.stl'), '');
    assert.equal(said('run plate.stl --step repair'), '');
    assert.match(said('convert cube-1-inch.3mf'), /unit \(inch\)/);
  });

  it('warns of defects that a recipe made', () => {
    // Floats cannot keep these two tetrahedra's tips apart.
    const tetrahedron = (tip, base) =>
      `v ${tip} 0 0\nv ${base} 1 0\nv ${base} -1 1\nv ${base} -1 -1\nf -4 -3 -2\nf -4 -2 -1\nf -4 -1 -3\nf -3 -1 -2\n`;
    shell.write('tips.obj', tetrahedron(1, 0) + tetrahedron(1 + 1e-12, 2));
    const { warnings } = shell.json('run tips.obj -o tips.stl --step normals');
    assert.match(warnings.join(), /The result has 1 more non-manifold vertex/);
  });

  it('says when the largest error is that of a border, and names side files as it does the mesh', () => {
    const { largestAtBorder, error, files } = shell.json('simplify label.obj -o few.obj --triangles 4');
    assert.ok(largestAtBorder && error.max > 0);
    assert.deepEqual(files, ['few.obj', 'few.mtl']);
  });

  it("counts a cloud's points", () => {
    shell.write('cloud.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\n');
    assert.match(shell.run('inspect cloud.obj').stdout, /Points +3\n/);
  });
});
