import assert from 'node:assert/strict';
import { join } from 'node:path';

import { drawnByThree, errorsIn, jsonOf } from '../io/gltf/consumers';
import { judge } from '../judges';
import { modelPath } from '../support/files';
import { assertClose } from '../support/vectors';
import { folderWith, runJob } from './manual';

describe('the job "Simulate"', () => {
  it('beats MeshLab on angles and distance, and gives surfaces that Gmsh fills', function () {
    const shell = folderWith({
      'part.stl': modelPath(this, 'featuretype.STL'),
      'fandisk.obj': modelPath(this, 'fandisk.obj'),
    });
    const at = (file: string) => join(shell.folder, file);
    const [[part], [measured]] = runJob('Simulate', shell);
    const fandisk = shell.json('remesh fandisk.obj -o fandisk.stl --edge 0.2');
    const runs = [part, fandisk];
    const verdicts = judge(
      this,
      'remeshing.py',
      ...runs.flatMap((run) => [at(run.file), at(run.output), run.edge]),
    );

    for (const [index, { ours, meshlab, tetrahedra }] of verdicts.entries()) {
      const { edge, angles, deviation, triangles } = runs[index];
      const told = JSON.stringify(verdicts[index]);
      assert.equal(ours.under10, 0, told);
      assert.ok(ours.max < meshlab.max && ours.rms < meshlab.rms, told);
      assertClose(ours.meanEdge / edge, 1, 0.12);
      assert.ok(tetrahedra.leastVolume > 0);
      assertClose(tetrahedra.volume / ours.volume, 1, 1e-9);
      // What the step says of itself is true of the file.
      assert.equal(ours.triangles, triangles);
      assertClose(angles.min, ours.leastAngle, 0.01);
      assertClose(deviation.max / ours.max, 1, 0.3);
    }
    assert.ok(verdicts[0].meshlab.under10 > 0);

    // Against the CAD file itself, so this is what remeshing costs.
    const [exact] = judge(this, 'measures.py', at('part.stl'));
    assertClose(measured.volume / exact.volume, 1, 0.002);
    assertClose(measured.centreOfMass, exact.centreOfMass, 0.002);
    const [ours, theirs] = [measured, exact].map(({ inertia, mass }) =>
      inertia.flat().map((value) => value / mass),
    );
    assertClose(ours, theirs, 0.002 * Math.max(...theirs));
  });
});

describe('remeshing a glTF file', () => {
  it('keeps its nodes and materials, and counts the triangles that are drawn', async function () {
    const shell = folderWith({ 'truck.glb': modelPath(this, 'CesiumMilkTruck.glb') });
    const [before, after] = ['truck.glb', 'even.glb'].map((file) => join(shell.folder, file));
    const { triangles, deviation, edge } = shell.json('remesh truck.glb -o even.glb --triangles 10000');
    assertClose(triangles / 10_000, 1, 0.1);
    assert.ok(deviation.max < edge / 4);
    assert.deepEqual(await errorsIn(after), []);
    assert.equal((await drawnByThree(after)).faces.length, triangles);
    for (const kind of ['nodes', 'materials'])
      assert.equal(JSON.stringify(jsonOf(after)[kind]), JSON.stringify(jsonOf(before)[kind]));
  });
});
