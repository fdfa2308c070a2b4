// What lib3mf, three.js and Python's XML reader find in the 3MF files that we write.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { DOMParser } from 'linkedom';

import { judge } from '../../judges';
import { engine } from '../../support/engine';
import { casePath, MESHES } from '../../support/files';
import { cube, keepFaces, merge, reversed, unwelded } from '../../support/shapes';
import { assertClose } from '../../support/vectors';
import { folderWith, read, save } from '../support';
import { bambuProject, objectsOf, paintedBalls, prusaProject, scannedBalls, STROKE } from './projects';

const filesIn = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((name) => /\.3mf$/i.test(name))
        .map((name) => join(folder, name))
    : [];

async function through(input: string, ...steps: [string, object][]) {
  const opened = await engine.run('open', { path: input });
  let { mesh } = opened;
  const warnings: string[] = [];
  for (const [name, options] of steps) {
    const outcome = await engine.run(name as 'simplify', { mesh: mesh.id, ...options });
    engine.release(mesh.id);
    warnings.push(...outcome.warnings);
    ({ mesh } = outcome);
  }
  const path = join(folderWith(), basename(input));
  const saved = await engine.run('save', { mesh: mesh.id, path, inspect: steps.length > 1 });
  engine.release(mesh.id);
  const triangles = [opened.mesh.triangles, mesh.triangles];
  return { input, path, triangles, inspection: saved.inspection, warnings: [...warnings, ...saved.warnings] };
}

/** The triangles that three.js would draw, helper parts too. */
async function drawnByThree(path: string) {
  const { ThreeMFLoader } = await import('three/examples/jsm/loaders/3MFLoader.js');
  Object.assign(globalThis, { DOMParser });
  try {
    let corners = 0;
    new ThreeMFLoader().parse(new Uint8Array(readFileSync(path)).buffer).traverse(({ geometry }) => {
      corners += geometry?.index?.count ?? geometry?.attributes.position.count ?? 0;
    });
    return corners / 3;
  } finally {
    delete globalThis.DOMParser;
  }
}

describe('a 3MF file that is saved as 3MF', () => {
  const own = folderWith({
    'prusa.3mf': paintedBalls(),
    'bambu.3mf': bambuProject(),
    'scan.3mf': scannedBalls(),
    'unwelded.3mf': objectsOf(unwelded(cube())),
    // A hole in the first volume, and a stroke on a face of each.
    'holed.3mf': prusaProject(
      [
        ['open', 'ModelPart', keepFaces(cube([0, 0, 0], 9), (_, face) => face > 0)],
        ['bore', 'NegativeVolume', cube([1, 1, 1], 2)],
      ],
      (_, face) => (face === 4 ? `slic3rpe:custom_supports="${STROKE}"` : ''),
    ),
  });
  const inputs = [own, casePath('.'), MESHES].flatMap(filesIn);
  const runs = new Map<string, Awaited<ReturnType<typeof through>>>();
  let judged;
  /** What the judges found before and after a run. */
  const outcome = (name: string) => {
    const run = runs.get(name)!;
    return { ...run, before: judged.get(run.input), after: judged.get(run.path) };
  };

  before(async function () {
    this.timeout(120_000);
    for (const input of inputs) {
      runs.set(`copy ${basename(input)}`, await through(input));
      runs.set(
        `simplify ${basename(input)}`,
        await through(input, ['simplify', { ratio: 0.5, measure: false }]),
      );
    }
    runs.set('repair', await through(join(own, 'holed.3mf'), ['repair', {}]));
    runs.set('weld', await through(join(own, 'unwelded.3mf'), ['repair', {}]));
    runs.set('move', await through(join(own, 'bambu.3mf'), ['transform', { unit: 'cm' }], ['enhance', {}]));
    const paths = [...inputs, ...[...runs.values()].map(({ path }) => path)];
    judged = new Map(judge(this, 'three_mf.py', ...paths).map((found, at) => [paths[at], found]));
  });

  for (const name of inputs.map((input) => basename(input))) {
    it(`is an equal document, and once simplified differs only in geometry: ${name}`, () => {
      const copy = outcome(`copy ${name}`);
      assert.deepEqual([copy.after, copy.warnings], [copy.before, []]);

      const { before, after, triangles, input, path } = outcome(`simplify ${name}`);
      for (const field of ['parts', 'structure', 'warnings'])
        assert.deepEqual(after[field], before[field], field);
      before.meshes.forEach(({ solid }, at) => assert.ok(!solid || after.meshes[at].solid));
      // The entries of the archive itself outweigh a mesh of a few triangles.
      if (triangles[0] < 100) return;
      assert.ok(triangles[1] <= Math.ceil(triangles[0] / 2), `${triangles}`);
      assert.ok(statSync(path).size < statSync(input).size);
    });
  }

  it("keeps PrusaSlicer's ranges on their volumes, and leaves helper parts as they are", async () => {
    const { before, after, path, triangles } = outcome('simplify prusa.3mf');
    for (const name of ['bore', 'dense', 'bare', 'held'])
      assert.deepEqual(after.volumes[name], before.volumes[name]);
    for (const name of ['body', 'knob']) {
      assertClose(after.volumes[name].volume / before.volumes[name].volume, 1, 0.02);
      assertClose(after.volumes[name].low, before.volumes[name].low, 0.2);
    }
    assert.equal(after.volumes.body.triangles + after.volumes.knob.triangles, triangles[1]);
    assert.equal(await drawnByThree(path), triangles[1] + 512 + 3 * 12);
  });

  it('keeps paint where it was, and names the strokes that changed faces lose', () => {
    const { before, after, warnings } = outcome('simplify prusa.3mf');
    const areaOf = ({ paint }) =>
      Object.values<{ area: number }>(paint).reduce((sum, { area }) => sum + area, 0);
    assertClose(areaOf(after) / areaOf(before), 1, 0.01);
    assertClose(after.paint['mmu_segmentation=4'].low[2], 10, 0.05);
    const strokes = [before, after].map(({ paint }) => paint[`mmu_segmentation=${STROKE}`]?.triangles ?? 0);
    assert.match(warnings.join(), new RegExp(`strokes within ${strokes[0] - strokes[1]} changed triangles`));
  });

  it("keeps Bambu Studio's shared mesh, paint and counts, and says that its G-code is old", () => {
    const { before, after, warnings } = outcome('simplify bambu.3mf');
    assert.deepEqual(after.faceCounts, [1036, 1024, 12]);
    assert.deepEqual(
      after.meshes.map(({ triangles }) => triangles),
      [1024, 12],
    );
    for (const paint of ['paint_color=0C', 'paint_seam=4'])
      assertClose(
        [after.paint[paint].area / before.paint[paint].area, after.paint[paint].low[2]],
        [1, 0],
        0.02,
      );
    assert.match(warnings.join(), /^The G-code in the project is still that of the old shape/);
  });

  it('gives moved corners their colours and UVs, and keeps triangle sets', () => {
    const { before, after } = outcome('simplify scan.3mf');
    const [coloured, textured] = after.meshes;
    assert.equal(coloured.values.length + textured.values.length, 3 * 2048);
    for (const [x, y, z, ...color] of coloured.values)
      assertClose(
        color,
        [x, y, z].map((value) => 127.5 * (value + 1)),
        4,
      );
    for (const [x, y, , ...uv] of textured.values) assertClose(uv, [(x + 1) / 2, (y + 1) / 2], 0.015);
    assertClose(
      [coloured.sets.north.area, coloured.sets.north.low[2]],
      [before.meshes[0].sets.north.area, 0],
      0.05,
    );
  });

  it('keeps the strokes of the faces that a repair leaves alone', () => {
    const { before, after, warnings } = outcome('repair');
    assert.deepEqual([before.meshes[0].solid, after.meshes[0].solid, warnings], [false, true, []]);
    assert.deepEqual([after.paint, after.volumes.bore], [before.paint, before.volumes.bore]);
    assertClose([after.volumes.open.triangles, after.volumes.open.volume], [12, 729], 1e-9);
  });

  it('has its vertices joined by a repair, where they are listed twice', () => {
    const { before, after } = outcome('weld');
    assert.deepEqual([before.meshes[0].solid, after.meshes[0].solid], [false, true]);
  });

  it('moves the items of the build, helper parts and all, through a chain of steps', () => {
    const { before, after, inspection } = outcome('move');
    assert.deepEqual([inspection.unit, after.faceCounts], ['centimeter', before.faceCounts]);
    assertClose(after.structure.build[1][1].flat(), [0.2, 0, 0, 0, 0.2, 0, 0, 0, 0.2, 15, 5, 2], 1e-6);
    assert.equal(after.meshes[1].digest, before.meshes[1].digest);
    assertClose(inspection.bboxMax, [17, 7, 4], 0.05);
  });
});

describe('a mesh with parts that is saved as 3MF', () => {
  it('has only solids as objects, and keeps the names of the parts', async function () {
    // A cube in two halves, a whole one that touches it, and a large one with a cavity.
    const { points, faces } = merge(cube(), cube([1, 0, 0]), cube([5, 0, 0], 3), reversed(cube([6, 1, 1])));
    const parts = ['<top> & "lid"', 'bottom', 'whole', 'outer', 'inner'];
    const data = {
      positions: new Float32Array(points.flat()),
      corners: new Uint32Array(faces.flat()),
      parts,
      faceParts: Uint32Array.from(faces, (_, face) => (face < 5 ? 0 : 1 + Math.floor(face / 12))),
    };
    const [closed, open] = ['closed.3mf', 'open.3mf'].map((name) => join(folderWith(), name));
    assert.match((await save(data, closed)).warnings.join(), /not one alone share an object/);
    // Without two faces, the halves enclose nothing.
    await save({ ...data, corners: data.corners.slice(6), faceParts: data.faceParts.slice(2) }, open);

    const [first, second] = judge(this, 'three_mf.py', closed, open);
    const summary = ({ meshes }) => meshes.map(({ solid, sets }) => [solid, ...Object.keys(sets)]);
    assert.deepEqual(summary(first), [[true, '<top> & "lid"', 'bottom'], [true], [true, 'outer', 'inner']]);
    assertClose(
      first.meshes.map(({ volume }) => volume),
      [1, 1, 26],
      1e-9,
    );
    assert.deepEqual([first.structure.build.length, first.warnings], [3, []]);
    assert.deepEqual(summary(second), [[false, '<top> & "lid"', 'bottom', 'outer', 'inner'], [true]]);
    assert.equal(await drawnByThree(closed), 48);
    const { parts: names, faceParts, partSolids } = await read('again.3mf', readFileSync(closed));
    assert.deepEqual([names, faceParts, [...partSolids]], [parts, data.faceParts, [0, 0, 1, 2, 2]]);
  });
});
