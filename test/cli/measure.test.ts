import assert from 'node:assert/strict';
import { join } from 'node:path';
import { judge } from '../judges';
import { modelPath } from '../support/files';
import { cube, keepFaces, merge, moved, reversed } from '../support/shapes';
import { Shell } from './support';

const lines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Relative to the largest of the expected values. */
function assertAgrees(ours, theirs, tolerance: number, what: string) {
  const [found, expected] = [[ours].flat(2), [theirs].flat(2)];
  const error =
    Math.max(...expected.map((value, i) => Math.abs(found[i] - value))) / Math.max(...expected.map(Math.abs));
  assert.ok(error <= tolerance, `${what} is off by ${error}: ${found} against ${expected}`);
}

describe('meshlens measure', () => {
  const shell = new Shell();
  before(() => {
    shell.writeObj(
      'open.obj',
      keepFaces(cube(), (_, face) => face > 1),
    );
    // Its roof is 0.5 thick above a small cavity, which the middles of the roof's two triangles miss.
    const cavity = moved(reversed(cube()), ([x, y, z]) => [4.5 + x, 8.5 + y, 4.5 + z]);
    shell.writeObj('box.obj', merge(cube([0, 0, 0], 10), cavity));
  });

  it('agrees with trimesh, which also reads the saved maps', function () {
    const files = ['fandisk.obj', 'fertility.off', 'koala_low_resolution.obj'].map((name) =>
      modelPath(this, name),
    );
    const ours = lines(shell.run(['measure', ...files, '--density', '2.5', '--json']).stdout);
    shell.json('measure box.obj -o maps.ply');
    const theirs = judge(this, 'measures.py', ...files, join(shell.folder, 'maps.ply'));
    files.forEach((file, i) => {
      for (const field of ['area', 'volume', 'mass', 'centreOfMass', 'inertia', 'principalMoments'])
        assertAgrees(ours[i][field], theirs[i][field], 1e-9, `${field} of ${file}`);
      for (const field of ['angles', 'edgeLength']) {
        Object.values(ours[i][field]).forEach((value, k) =>
          assert.ok(Math.abs(value - theirs[i][field][k]) <= 1e-7 * value, `${field} of ${file}`),
        );
      }
      assertAgrees(ours[i].overhang.areaAbove, theirs[i].overhang, 1e-6, `overhang of ${file}`);
    });

    const { watertight, volume, middles, areas, faceProperties } = theirs.at(-1);
    const { thickness, overhang, quality, source_face: source, red, green } = faceProperties;
    assert.ok(watertight);
    assertAgrees(volume, 999, 1e-12, 'the volume of the map');
    const roof = middles.flatMap(([, y], face) => (y === 10 ? [face] : []));
    const thin = roof.filter((face) => thickness[face] < 1);
    assertAgrees(
      thin.reduce((sum, face) => sum + areas[face], 0),
      1,
      0.1,
      'the thin area',
    );
    assert.ok(thin.every((face) => Math.abs(thickness[face] - 0.5) < 1e-5 && red[face] > 2 * green[face]));
    assert.deepEqual(new Set(roof.map((face) => source[face])), new Set([6, 7]));
    assert.deepEqual(
      [4, 6, 18].map((face) => overhang[source.indexOf(face)]),
      [null, -90, 90],
    );
    assertAgrees(
      quality,
      quality.map(() => Math.sqrt(3) / 2),
      1e-6,
      'quality',
    );
  });

  it('gates on thickness, and says where it is thin', () => {
    const gate = (limit) =>
      shell.run(`measure box.obj --assume-unit mm --min-wall ${limit} --require thickness.areaBelow==0`);
    assert.equal(gate('0.5mm').status, 0);
    const { status, stdout, stderr } = gate('0.1cm');
    assert.equal(status, 1);
    assert.match(stdout, /Under 1 mm +0.3[23]\d?% of the surface, in 1 place\n +0.5 mm at \(/);
    assert.match(stderr, /box.obj: does not meet thickness.areaBelow==0/);
  });

  it('refuses the mass of an open mesh, and goes on to the next file', () => {
    const { status, stdout, stderr } = shell.run('measure open.obj box.obj --density 2 --json');
    assert.equal(status, 2);
    assert.match(stderr, /^open.obj: is open, with 1 hole, so it has no mass. Make it solid first/);
    assert.equal(lines(stdout)[1].mass, 2 * 999);
    shell.refuses('measure box.obj -o maps.stl', /must end in .ply/);
  });
});
