import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { judge } from '../judges';
import { on } from '../support/engine';
import { modelPath } from '../support/files';
import { randomPose, under } from '../support/scan';
import { cube, keepFaces, merge, moved } from '../support/shapes';
import { add, assertClose, scale, seededRandom } from '../support/vectors';
import { Shell } from './support';

const { run, open, load, shapeOf } = on('cpu');

describe('meshlens compare, for scores and scans', () => {
  it('scores a folder as NumPy does, to 1%, and sums the scores up', async function () {
    const shell = new Shell();
    for (const folder of ['guess', 'truth']) mkdirSync(join(shell.folder, folder));
    const at = (name: string) => join(shell.folder, name);
    const fandisk = await open(modelPath(this, 'fandisk.obj'));
    const truth = (await run('simplify', { mesh: fandisk, triangles: 120 })).mesh.id;
    const rough = await shapeOf((await run('simplify', { mesh: fandisk, triangles: 60 })).mesh.id);
    const guess = await load(moved(rough, (point) => add(scale(point, 1.01), [0.03, -0.1, 0.04])));
    const random = seededRandom(1);
    const positions = (await run('arrays', { mesh: fandisk })).positions
      .slice(0, 3000)
      .map((x) => x + 0.2 * random());
    const values = Float32Array.from(positions, (_, i) => (i % 3 === 2 ? 1 : random()));
    const attributes = [{ name: 'normal', domain: 'vertex', width: 3, values } as const];
    const data = { positions, corners: new Uint32Array(), attributes };
    const cloud = (await run('fromData', { data })).mesh.id;
    const files = {
      'guess/cloud.ply': cloud,
      'truth/cloud.ply': truth,
      'guess/mesh.ply': guess,
      'truth/mesh.ply': truth,
    };
    for (const [name, mesh] of Object.entries(files)) await run('save', { mesh, path: at(name) });

    const { status, stdout } = shell.run('compare guess truth --tolerance 0.08 --json --summary');
    assert.equal(status, 0);
    const [first, second, { summary }] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const expected = judge(this, 'scores.py', 'scores', 0.08, ...Object.keys(files).map(at));
    for (const [index, ours] of [first, second].entries()) {
      for (const [name, value] of Object.entries<number>(expected[index]))
        assert.ok(
          Math.abs(ours[name] / value - 1) < 0.01,
          `${ours.file}: ${name} is ${ours[name]}, not ${value}`,
        );
    }
    assertClose([summary.pairs, summary.fScore.mean], [2, (first.fScore + second.fScore) / 2], 1e-12);
    assert.deepEqual([summary.chamferL1.worstFile, summary.volumeIoU.count], ['guess/cloud.ply', 1]);
  });

  it('leads with the one-way figures for a partial scan, and warns of a symmetric part', () => {
    const shell = new Shell();
    const pose = randomPose(seededRandom(1), 2);
    shell.writeObj(
      'part.obj',
      moved(
        keepFaces(cube(), (_, face) => face >= 4),
        (point) => under(pose, point),
      ),
    );
    shell.writeObj('whole.obj', cube());
    const { stdout, stderr } = shell.run('compare part.obj whole.obj --align');
    assert.match(
      stdout,
      /Partial scan +it covers about 6\d%, so distances are from the first to the second only/,
    );
    assertClose(Number(/Largest distance +(\S+)/.exec(stdout)[1]), 0, 1e-3);
    assert.match(stdout, /Both ways .* largest 0\.5\b/);
    assert.match(stderr, /poses fit equally well/);
  });

  it('saves a map that shows what lies within large triangles, and never over an input', function () {
    const shell = new Shell();
    shell.writeObj('a.obj', cube());
    // A's top dips into the block, whose middle is far from any of A's vertices.
    shell.writeObj('b.obj', merge(cube([0, 0, -0.2]), cube([0.4, 0.4, 0.9], 0.2)));
    const { signedMin, signedMax, mapReach } = shell.json('compare a.obj b.obj -o map.ply');
    const map = judge(
      this,
      'scores.py',
      'map',
      ...['map.ply', 'b.obj'].map((name) => join(shell.folder, name)),
    );
    assertClose([signedMin, signedMax, mapReach], [-0.2, 0.2, 0.2], 1e-4);
    assertClose([map.error, ...map.range], [0, -0.2, 0.2], 0.005);
    const [[, , blueInside], [redOutside, , blueOutside]] = map.colours;
    assert.ok(blueInside > 100 && redOutside > 100 && blueOutside < 50);
    shell.refuses('compare a.obj map.ply -o map.ply', /map\.ply is also an input/);
    shell.refuses('compare a.obj b.obj -o map.stl', /must end in \.ply/);
  });
});
