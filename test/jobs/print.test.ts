import assert from 'node:assert/strict';
import { join } from 'node:path';

import { judge } from '../judges';
import { modelPath, publicPath } from '../support/files';
import { assertClose, length, subtract } from '../support/vectors';
import { folderWith, runJob } from './manual';

describe('the job Print', () => {
  it('takes a scan and a game asset to two hollow pieces, as trimesh finds them', async function () {
    const game = (name: string) => publicPath(this, `dirty/game/${name}`);
    const scan = folderWith({ 'scan.off': modelPath(this, 'fertility.off') });
    scan.json('convert scan.off figure.obj');
    const shells = [
      scan,
      folderWith({
        'figure.obj': game('candle_melted.obj'),
        ...Object.fromEntries(['candle_melted.mtl', 'dungeon_texture.png'].map((name) => [name, game(name)])),
      }),
    ];
    const answers = shells.map((shell) => runJob('Print', shell).flat());
    const files = shells.flatMap(({ folder }) =>
      ['solid', 'hollow', 'pieces'].map((name) => join(folder, `${name}.3mf`)),
    );

    for (const [index, found] of judge(this, 'prints.py', ...files).entries()) {
      const [solid, checked, hollow, pieces, weighed] = answers[index];
      assert.deepEqual(
        [solid, hollow, pieces].map(({ after }) => after.sound),
        [true, true, true],
      );
      assertClose([found.bounds[0][2], found.bounds[1][2]], [0, 80], 1e-4);
      // The statue leans out, and the candle does not.
      assert.deepEqual([checked.thickness.areaBelow, checked.overhang.shareAbove > 0.1], [0, index === 0]);

      const within = found.walls.filter((wall) => Math.abs(wall - 2) <= 0.1).length / found.walls.length;
      assert.ok(found.walls.length > 1000 && within >= 0.99, `${within} of the wall is within 5%`);
      const [{ position }] = hollow.drains;
      assert.ok(found.sealedCavities === 0 && position[2] < 4);
      assert.ok(found.lostVertices.every((vertex) => length(subtract(vertex, position)) < 3));

      assert.deepEqual(found.areVolumes, [true, true, true, true]);
      const [below, above] = found.pieceVolumes;
      assertClose([(below + above) / found.hollowVolume, below / pieces.volumeBelow], [1, 1], 1e-5);
      assertClose(weighed.mass / (below + above), 1.1e-3, 1e-8);
    }
  });
});
