import assert from 'node:assert/strict';

import { judge } from '../judges';
import { modelPath, publicPath } from '../support/files';
import { assertClose } from '../support/vectors';
import { folderWith, runJob } from './manual';

describe('the job Train', () => {
  it('turns dirty meshes into solids, samples and grids, and scores predictions', function () {
    const shell = folderWith({
      'raw/shelf.obj': publicPath(this, 'dirty/game/shelf_small.obj'),
      'raw/cad/part.stl': modelPath(this, 'featuretype.STL'),
    });
    // The meshes themselves stand in for a perfect model's output.
    assert.equal(shell.run('transform raw -o predictions/{path}.ply --normalize cube --no-check').status, 0);
    const [solids, , , scores] = runJob('Train', shell);

    assert.deepEqual(
      solids.map(({ after }) => after.sound),
      [true, true],
    );
    for (const { longestSide, arrays, errors } of judge(
      this,
      'training.py',
      shell.folder,
      'shelf',
      'cad/part',
    )) {
      assertClose([longestSide, ...errors], [1, 0, 0, 0, 0], 1e-5);
      assert.deepEqual(arrays, {
        surface: ['float32', 100_000, 3],
        surface_normal: ['float32', 100_000, 3],
        near: ['float32', 50_000, 3],
        near_distance: ['float32', 50_000],
        uniform: ['float32', 20_000, 3],
        uniform_distance: ['float32', 20_000],
        grid: ['float32', 64, 64, 64],
      });
    }
    const [part, shelf] = scores;
    assertClose([part.chamferL1, part.fScore, part.normalConsistency], [0, 1, 1], 0.002);
    // The shelf's buried faces are not in its solid.
    assert.ok(shelf.chamferL1 > 1e-5 && shelf.fScore < 1 && shelf.fScore > 0.8);
  });
});
