// What 0.1.0 released. Scripts and settings are written against these, so they may be added to and never changed.
import assert from 'node:assert/strict';
import manifest from '../../package.json';
import { valueAt } from '../../extension/protocol/table/figures';
import { cube, keepFaces, moved, sphere } from '../support/shapes';
import { npy, Shell } from './support';

const words = (text: string) => text.split(/\s+/).filter(Boolean);

const COMMANDS =
  words(`open showNormals showInsideOutside simplify inspect inspectFolder probe repair enhance compare
  compareWithHead saveResultAs saveScreenshot openSample showDevices`);

const SETTINGS = {
  backend: ['auto', 'auto cuda cpu'],
  device: [null],
  memoryLimit: [''],
  displayTriangles: [2_000_000],
  upAxis: ['auto', 'auto x y z'],
  assumedUnit: ['none', 'none micron millimeter centimeter meter inch foot'],
};

const COUNTS = `triangles vertices edges components cavities boundaryEdges holes roundingCracks nonManifoldEdges
  nonManifoldVertices misorientedEdges degenerateTriangles duplicateTriangles selfIntersections buriedFaces insideOutFaces`;
const FINDINGS = `${COUNTS} crackTolerance closed area volume bboxMin bboxMax unit`;
const REPAIR_STEPS =
  'weld dropDegenerate dropDuplicates orient splitNonManifold fillHoles dropBuried dropDebris';
const under = (parent: string, fields: string) =>
  words(fields)
    .map((field) => `${parent}.${field}`)
    .join(' ');

const EVERY = 'backend reason warnings milliseconds.read milliseconds.compute milliseconds.write';
const MESH = 'file output files triangles';
const MENDED = `${MESH} ${under('before', FINDINGS)} ${under('after', FINDINGS)}`;
const DISTANCES = 'rms mean max';

/** Between them these use every released flag. Each has the JSON fields that it gave. */
const RUNS = {
  [`inspect a.obj --fail-on ${words(COUNTS).slice(4)}`]: `file ${FINDINGS} verdict`,
  'convert a.obj o.ply --text --memory-limit 64MiB': MESH,
  'normals a.obj -o o.npy --per face --weight area --precision double':
    'file output shape per weight precision',
  'normals a.obj --output o.ply --weight uniform': `${MESH} per weight precision`,
  'winding a.obj -o o.npy --points p.npy --exact': 'file output shape chunks exact',
  'winding a.obj -o o.npy --grid 2,3,4 --bounds=-1,-1,-1,1,1,1 --signed-distance':
    'shape bounds.min bounds.max',
  'simplify a.obj -o o.obj --triangles 20': `${MESH} reachedTarget error.rms error.max milliseconds.check`,
  'simplify a.obj -o o.obj --ratio 0.5 --method shortest-edge --no-check': MESH,
  'simplify a.obj -o o.obj --max-error 0.1': MESH,
  'enhance a.obj -o o.obj --boost=-0.5 --no-check': `${MESH} boost maxDisplacement`,
  [`repair a.obj -o o.obj --skip ${words(REPAIR_STEPS)} --weld-tolerance 0 --max-hole-edges 9 --debris-size 0.1`]: `${MENDED} changed weldTolerance ${under('steps', REPAIR_STEPS)}`,
  'repair a.obj -o o.obj --rebuild 8': `${MENDED} cellSize chunks`,
  'compare a.obj a.obj': `file other ${DISTANCES} ${under('aToB', DISTANCES)} ${under('bToA', DISTANCES)} volumeIoU`,
  devices: 'engine threads device devices',
};

describe('what 0.1.0 released', () => {
  const shell = new Shell();
  before(() => {
    shell.writeObj(
      'a.obj',
      moved(sphere(2), ([x, y, z]) => [x, 2 * y + x * x, 3 * z]),
    );
    shell.writeObj(
      'open.obj',
      keepFaces(cube(), (_, face) => face > 0),
    );
    shell.write('p.npy', npy([0, 0, 0]));
  });

  it('keeps its editor, commands and settings', () => {
    const { customEditors, commands, configuration } = manifest.contributes;
    assert.ok(customEditors.some(({ viewType }) => viewType === 'meshlens.preview'));
    const ids = commands.map(({ command }) => command);
    assert.deepEqual(
      COMMANDS.filter((id) => !ids.includes(`meshlens.${id}`)),
      [],
    );
    for (const [name, [initial, choices = '']] of Object.entries(SETTINGS)) {
      const setting = configuration.properties[`meshlens.${name}`];
      assert.equal(setting.default, initial, name);
      assert.deepEqual(
        words(choices).filter((choice) => !setting.enum.includes(choice)),
        [],
      );
    }
  });

  for (const [args, fields] of Object.entries(RUNS)) {
    it(`keeps the flags and fields of ${args.slice(0, 60)}`, () => {
      const result = shell.json(args);
      assert.deepEqual(
        words(`${EVERY} ${fields}`).filter((field) => valueAt(result, field) === undefined),
        [],
      );
    });
  }

  for (const [command, defaults] of [
    ['normals a.obj', '--per vertex --weight angle --precision single --backend auto'],
    ['simplify a.obj --ratio 0.5', '--method quadric'],
    ['enhance a.obj', '--boost 1.5'],
  ]) {
    it(`keeps the defaults ${defaults}`, () => {
      assert.equal(shell.run(`${command} -o bare.ply`).status, 0);
      assert.equal(shell.run(`${command} -o full.ply ${defaults}`).status, 0);
      assert.deepEqual(shell.read('bare.ply'), shell.read('full.ply'));
    });
  }

  it('keeps the default size of debris, a hundredth of the mesh', () => {
    const dropped = [0.009, 0.011].map((size) => {
      const [large, small] = [cube(), cube([0.5, 0.5, 1.001], size)];
      const faces = [...large.faces, ...small.faces.map((face) => face.map((vertex) => vertex + 8))];
      shell.writeObj('two.obj', { points: [...large.points, ...small.points], faces });
      return shell.json('repair two.obj -o o.obj').steps.dropDebris;
    });
    assert.deepEqual(dropped, [1, 0]);
  });

  // arrays.test.ts has exit code 130.
  it('keeps its exit codes, and the fields of a failure', () => {
    assert.equal(shell.run('inspect open.obj --backend cpu --device 0').status, 0);
    assert.equal(shell.run('inspect open.obj --fail-on holes').status, 1);
    const { status, stdout } = shell.run('inspect missing.obj open.obj --fail-on holes --json');
    assert.deepEqual([status, Object.keys(JSON.parse(stdout.split('\n')[0]))], [2, ['file', 'error']]);
  });
});
