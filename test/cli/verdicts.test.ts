import assert from 'node:assert/strict';

import { exportReport } from '../../extension/editor/report-export';
import { cracked } from '../ops/flawed';
import { cube, keepFaces, merge, moved, sphere } from '../support/shapes';
import { assertClose } from '../support/vectors';
import { Shell } from './support';

describe('verdicts on the command line', () => {
  const shell = new Shell();

  it('are those of the written file', () => {
    shell.writeObj('near.obj', merge(cube(), cube([1 + 1e-9, 0, 0])));
    assert.match(shell.json('repair near.obj -o near.ply').after.verdict, /^Watertight, 2 parts/);
    const { after } = shell.json('repair near.obj -o near.stl');
    assert.match(after.verdict, /non-manifold edges/);
    assert.equal(after.verdict, shell.json('inspect near.stl').verdict);
    assert.match(shell.json('solidify near.obj -o solid.stl').after.verdict, /^Watertight/);
  });

  it('name a vertex at 1e9, and give the volume of the ball once a repair has dropped it', () => {
    const holed = keepFaces(sphere(3), ([[, , z]]) => z < 0.9);
    shell.writeObj(
      'spiked.obj',
      moved(holed, ([x, y, z]) => (x === 1 ? [1e9, 1e9, 1e9] : [x, y, z])),
    );
    const { before, after } = shell.json('repair spiked.obj -o mended.obj');
    assert.match(before.verdict, /^1 stray vertex, 1 hole/);
    assert.deepEqual([after.strayVertices, after.sound], [0, true]);
    assert.ok(after.volume > 3.9 && after.volume < (4 * Math.PI) / 3, `${after.volume}`);
  });

  it('count the same holes in the text, the gate, the JSON and a report', () => {
    shell.writeObj('cracked.obj', cracked(cube(), 1e-7));
    const { status, stdout } = shell.run('inspect cracked.obj --fail-on holes');
    assert.equal(status, 1);
    assert.match(stdout, /Holes +12 \(all rounding cracks\)/);
    const inspection = shell.json('inspect cracked.obj');
    assert.equal(inspection.holes, 12);
    const csv = exportReport([{ file: 'cracked.obj', inspection }], 'csv', null);
    assert.match(csv, /"12 holes \(all rounding cracks\).*,36,12,12,/);
  });

  it('save a recipe as STL in the unit that it converts to, and otherwise in millimetres', () => {
    shell.writeObj('cube.obj', cube());
    shell.json('convert cube.obj inch.3mf --assume-unit inch');
    for (const [step, side] of [
      [{ operation: 'repair' }, 25.4],
      [{ operation: 'transform', unit: 'centimeter' }, 2.54],
    ] as const) {
      shell.write('steps.meshlens.json', JSON.stringify({ version: 1, steps: [step] }));
      const { after } = shell.json('run steps.meshlens.json inch.3mf -o out.stl');
      assertClose(after.bboxMax, [side, side, side], 1e-5);
    }
  });
});
