import assert from 'node:assert/strict';
import { join } from 'node:path';

import { isCancellation } from '../../extension/protocol/errors';
import type { MeshId } from '../../extension/protocol/mesh';
import type { OptionsOf } from '../../extension/protocol/operations';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath, modelPath, scratchFolder } from '../support/files';
import {
  cube,
  keepFaces,
  merge,
  moved,
  quadCube,
  reversed,
  type Shape,
  sphere,
  torus,
} from '../support/shapes';
import { add, assertClose, type Point, scale, seededRandom } from '../support/vectors';
import { latticeSoup } from './flawed';
import {
  assertSoundByReference,
  boxShape,
  cellsOf,
  inFloats,
  latticeBoxes,
  soundInspection,
  turned,
  volumeOf,
} from './solids';

const boxes = (seed: number, count = 6) => merge(...latticeBoxes(seed, count).map(boxShape));
const shifted = (shape: Shape, by: Point) => moved(shape, (point) => add(point, by));
/** What was coplanar is then within a float's rounding of it, which is a millionth of its size. */
const turnedFarOut = (shape: Shape, seed: number) =>
  inFloats(shifted(turned(shape, [1, seed, 3], seed), [50, -40, 30]));
const tangle = (count: number) =>
  merge(...Array.from({ length: count }, (_, i) => turned(sphere(0), [1, i % 7, i % 11], i + 1)));
const crossingSpheres = (levels: number) =>
  merge(sphere(levels), shifted(turned(sphere(levels), [1, 2, 3], 1), [0.6, 0.3, 0.1]));

describeOnBackends('solidify', (bound) => {
  const { run, load, open, shapeOf } = bound;
  const dataOf = async (mesh: MeshId) => (await run('toData', { mesh })).data;

  /** Checks that the result is sound, and that a second run changes nothing. */
  async function solidify(source: Shape | MeshId, options: OptionsOf<'solidify'> = {}, message?: string) {
    const result = await run('solidify', {
      mesh: typeof source === 'number' ? source : await load(source),
      ...options,
    });
    const after = await soundInspection(bound, result.mesh.id, message);
    const again = await run('solidify', { mesh: result.mesh.id, ...options });
    assert.equal(again.changed, false, message);
    assert.deepEqual(await dataOf(again.mesh.id), await dataOf(result.mesh.id), message);
    assert.equal(result.rebuiltParts > 0, options.rounds === 0, message);
    return { ...result, after, shape: await shapeOf(result.mesh.id) };
  }

  it('leaves sound meshes the same in every value', async () => {
    const files = ['hollow-cube.obj', 'uv-seams.obj', 'float-colours.ply', 'two-solids.stl'].map(casePath);
    for (const mesh of [...(await Promise.all(files.map(open))), await load(torus(200, 80))]) {
      const result = await solidify(mesh);
      assert.deepEqual([result.changed, result.deviation.max], [false, 0]);
      assert.deepEqual(await dataOf(result.mesh.id), await dataOf(mesh));
    }
  });

  it('joins two cubes, and keeps the quads that it did not cut', async () => {
    const shape = merge(quadCube([0, 0, 0], 2), quadCube([1, 1, 1], 2));
    const { mesh, after, counts, preview, deviation } = await solidify(shape);
    assertClose([after.volume, after.area, deviation.max, deviation.lostArea], [15, 42, 0, 0], 1e-6);
    const placesOf = ({ points, faces }: Shape) => faces.map((face) => face.map((vertex) => points[vertex]));
    const quads = placesOf(await shapeOf(mesh.id, false)).filter((face) => face.length === 4);
    assert.deepEqual(
      quads,
      [0, 2, 4, 7, 9, 11].map((face) => placesOf(shape)[face]),
    );
    assert.deepEqual([counts.added, counts.removed, preview.cut.triangles.length], [0, 0, 9 * counts.cut]);
    assert.ok(counts.cut > 0);
  });

  it('drops what is buried without leaving its mark on the faces that it touched', async () => {
    const { shape, counts, preview } = await solidify(
      merge(cube([0, 0, 0], 4), cube([1, 1, 0], 1), cube([2, 0.5, 2], 1)),
    );
    assert.deepEqual(shape, cube([0, 0, 0], 4));
    assert.deepEqual([counts.cut, counts.removed, preview.removed.triangles.length], [0, 24, 9 * 24]);
  });

  it('keeps cavities, also those that only the union encloses', async () => {
    const hollow = merge(cube([0, 0, 0], 4), reversed(cube([1, 1, 1], 2)), cube([3.5, 3.5, 3.5], 1));
    const walls = [0, 1, 2].flatMap((axis) =>
      [0, 2].map((at) =>
        boxShape({ low: [0, 0, 0].with(axis, at) as Point, size: [3, 3, 3].with(axis, 1) as Point }),
      ),
    );
    for (const [shape, volume] of [
      [hollow, 56.875],
      [merge(...walls), 26],
    ] as const) {
      const { after } = await solidify(shape);
      assertClose([after.volume, after.cavities], [volume, 1], 1e-9);
    }
  });

  it('keeps shells that are inside out', async () => {
    assertClose((await solidify(merge(cube(), reversed(cube([3, 0, 0]))))).after.volume, 2, 1e-9);
    assertClose(
      (await solidify(merge(cube([0, 0, 0], 2), reversed(cube([1, 1, 1], 2))))).after.volume,
      15,
      1e-9,
    );
  });

  it('parts what touches along an edge or at a point', async () => {
    const ring = [
      [0, 0, 0],
      [1, 1, 0],
      [0, 0, 1],
      [1, 0, 1],
      [1, 1, 1],
      [0, 0, -1],
      [1, 0, -1],
      [1, 1, -1],
    ] as Point[];
    const shapes: [Shape, number][] = [
      [merge(cube(), cube([1, 1, 0])), 2],
      [merge(cube(), cube([1, 1, 1])), 2],
      [merge(cube(), cube([1, 1, 0.5])), 2],
      [merge(...ring.map((corner) => cube(corner))), 8],
      [merge(cube([-2, -2, -5], 4), sphere(0)), 64 + 4 / 3],
    ];
    for (const [source, volume] of shapes) {
      const { shape, deviation } = await solidify(source);
      assertSoundByReference(inFloats(shape));
      assertClose(volumeOf(shape), volume, 1e-5 * volume);
      assert.ok(deviation.max < 1e-5);
    }
  });

  it('gives boxes on a lattice the volume of their cells', async () => {
    for (let seed = 1; seed <= 40; seed++) {
      const { shape } = await solidify(boxes(seed), {}, `seed ${seed}`);
      assertClose(volumeOf(shape), cellsOf(latticeBoxes(seed, 6)).filter(Boolean).length, 1e-4);
      if (seed <= 5) assertSoundByReference(shape, `seed ${seed}`);
    }
  });

  it('does so when they are turned, moved far out and rounded', async () => {
    for (let seed = 1; seed <= 20; seed++) {
      const { shape, precision } = await solidify(turnedFarOut(boxes(seed), seed), {}, `seed ${seed}`);
      assert.deepEqual([precision, shape], ['single', inFloats(shape)]);
      assertClose(volumeOf(shape), cellsOf(latticeBoxes(seed, 6)).filter(Boolean).length, 5e-3);
      if (seed <= 3) assertSoundByReference(shape, `seed ${seed}`);
    }
  });

  it('makes a solid of any triangles', async () => {
    for (let seed = 1; seed <= 12; seed++) await solidify(latticeSoup(seed, 12, 4), {}, `seed ${seed}`);
  });

  it('finds one small fault in a fine mesh, wherever it is', async () => {
    const ball = sphere(6);
    const random = seededRandom(1);
    const tips = [0, 5, ...Array.from({ length: 3 }, () => Math.floor(random() * ball.points.length))];
    for (const [i, vertex] of tips.entries()) {
      const neighbour = ball.faces.find((face) => face[0] === vertex || face[1] === vertex)![2];
      const [from, to] = [ball.points[vertex], ball.points[neighbour]];
      const faults = [
        merge(ball, cube(add(from, [-1e-3, -1e-3, -1e-3]), 2e-3)),
        merge(
          ball,
          moved(ball, (point) => scale(point, 0.9999)),
        ),
        { ...ball, points: ball.points.with(vertex, to) },
      ];
      assert.ok((await solidify(faults[i % 3])).changed, `fault ${i}`);
    }
  });

  it('carries colours, texture coordinates, materials and parts onto cut faces', async () => {
    const { points, faces } = crossingSpheres(2);
    const [half, firstOfSecond] = [faces.length / 2, points.length / 2];
    const colourAt = ([x, y]: Point, part: number) => [(x + 2) / 4, (y + 2) / 4, part, 1];
    const uvAt = ([x, , z]: Point, part: number) => [x + part, z];
    const partOf = Uint32Array.from(faces, (_, face) => Number(face >= half));
    const { materials } = await dataOf(await open(casePath('faults/two-textures.glb')));
    const colours = points.flatMap((point, i) => colourAt(point, Number(i >= firstOfSecond)));
    const uvs = faces.flatMap((face, i) => face.flatMap((vertex) => uvAt(points[vertex], partOf[i])));
    const source = await run('fromData', {
      data: {
        positions: new Float32Array(points.flat()),
        corners: new Uint32Array(faces.flat()),
        attributes: [
          { name: 'color', domain: 'vertex', width: 4, values: new Float32Array(colours) },
          { name: 'uv', domain: 'corner', width: 2, values: new Float32Array(uvs) },
        ],
        parts: ['left', 'right'],
        faceParts: partOf,
        materials: [0, 1].map((i) => ({
          ...materials[0],
          name: `paint ${i}`,
          colorTexture: undefined,
          normalTexture: undefined,
        })),
        faceMaterials: partOf,
      },
    });
    const { mesh, counts } = await solidify(source.mesh.id);
    const { positions, corners, attributes, parts, faceParts, faceMaterials } = await dataOf(mesh.id);
    assert.ok(counts.cut > 20);
    assert.deepEqual([parts, faceMaterials], [['left', 'right'], faceParts]);
    const places = triples(positions);
    corners.forEach((vertex, corner) => {
      const part = faceParts[Math.floor(corner / 3)];
      assertClose(
        attributes[0].values.subarray(4 * vertex, 4 * vertex + 4),
        colourAt(places[vertex], part),
        1e-5,
      );
      assertClose(
        attributes[1].values.subarray(2 * corner, 2 * corner + 2),
        uvAt(places[vertex], part),
        1e-5,
      );
    });
  });

  it('keeps the digits of a file in doubles, and is sound when they are rounded too', async () => {
    const source = crossingSpheres(2);
    const { shape, precision } = await solidify(source);
    const own = new Set(source.points.map(String));
    const isFloat = (point: Point) => point.every((value) => value === Math.fround(value));
    assert.equal(precision, 'single');
    assert.ok(
      shape.points.every((point) => own.has(String(point)) || isFloat(point)) && !shape.points.every(isFloat),
    );
    assertSoundByReference(inFloats(shape));
    assert.ok((await solidify(source, { precision: 'single' })).shape.points.every(isFloat));
  });

  it('takes doubles for a mesh that is far from zero', async () => {
    const { precision, after } = await solidify(
      shifted(merge(cube(), cube([0.1, 0.2, 0.3])), [5e5, 4e6, 100]),
    );
    assert.equal(precision, 'double');
    assertClose(after.volume, 2 - 0.9 * 0.8 * 0.7, 1e-7);
  });

  it('mends, when single precision is asked for, what is sound only in doubles', async () => {
    const source = merge(cube(), cube([1 + 1e-12, 0.5, 0.5]));
    const [asItIs, rounded] = [await solidify(source), await solidify(source, { precision: 'single' })];
    assert.deepEqual([asItIs.changed, asItIs.precision, asItIs.after.components], [false, 'double', 2]);
    assert.deepEqual([rounded.changed, rounded.precision, rounded.after.components], [true, 'single', 1]);
  });

  it('works at any scale', async () => {
    for (const factor of [1e-40, 1e-12, 1e12, 1e40]) {
      const { after } = await solidify(
        moved(merge(cube(), cube([0.5, 0.5, 0.5])), (point) => scale(point, factor)),
      );
      assertClose(after.volume / factor ** 3, 1.875, 1e-5);
    }
  });

  it('thickens a sheet, and fails where that moves it by more than is allowed', async () => {
    const sheet = await load(keepFaces(cube(), (corners) => corners.every(([, , z]) => z === 0)));
    const { thickenedSheets, thickness, after } = await solidify(sheet);
    assertClose(
      [thickenedSheets, thickness, after.volume],
      [1, 0.005 * Math.SQRT2, 0.005 * Math.SQRT2],
      1e-6,
    );
    const touching = await load(merge(cube(), cube([1, 1, 0])));
    const rebuilt = run('solidify', { mesh: touching, rounds: 0, maxDeviation: '0.001%' });
    await assert.rejects(rebuilt, /would move by .* the largest deviation allowed is 3e-05/);
  });

  it('rebuilds only the part that stays unsound, and says so', async () => {
    const apart = cube([0, 3, 0]);
    const { rebuiltParts, warnings, shape } = await solidify(merge(cube(), cube([1, 1, 0]), apart), {
      rounds: 0,
    });
    assert.deepEqual(
      [rebuiltParts, warnings.some((warning) => /rebuilt on a grid/.test(warning))],
      [1, true],
    );
    assert.equal(keepFaces(shape, (corners) => corners.every(([, y]) => y >= 3)).faces.length, 12);
    assertClose(volumeOf(shape), 3, 0.02);
  });

  it('refuses too many crossings, with the way out', async () => {
    // The first has too many pairs, and the second too many places where three faces meet.
    for (const count of [900, 250])
      await assert.rejects(
        run('solidify', { mesh: await load(tangle(count)) }),
        /too many to cut exactly\. Simplify/,
      );
  });

  it('shows progress, and stops when it is cancelled', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }: { stage: string }) => stage === 'Cutting' && controller.abort();
    const running = run(
      'solidify',
      { mesh: await load(tangle(50)) },
      { signal: controller.signal, onProgress },
    );
    await assert.rejects(running, isCancellation);
  });

  it('is sound in every format, as read back', async () => {
    const { mesh } = await solidify(turned(boxes(3), [1, 2, 3], 1));
    const folder = scratchFolder();
    for (const name of ['a.stl', 'a.obj', 'a.ply', 'a.off', 'a.3mf', 'a.glb']) {
      await run('save', { mesh: mesh.id, path: join(folder, name) });
      await soundInspection(bound, await open(join(folder, name)), name);
    }
  });

  it('makes the sample sound', async () => {
    assert.ok((await solidify(await open('media/sample.ply'))).deviation.lostArea < 0.01);
  });

  for (const name of ['teapot.obj', 'truck.obj']) {
    it(`makes ${name} sound`, async function () {
      const { deviation, thickness } = await solidify(await open(modelPath(this, name)));
      // Where two thickened sheets meet at a sharp angle, the surface moves by more than one thickness.
      assert.ok(deviation.max < 2 * thickness);
    });
  }
});

describeAgreement('solidify', (cpu, cuda) => {
  it('gives the same solid', async () => {
    for (const shape of [boxes(1, 12), turnedFarOut(boxes(2, 12), 2), crossingSpheres(6)]) {
      const [first, second] = await Promise.all(
        [cpu, cuda].map(async ({ run, load, shapeOf }) =>
          shapeOf((await run('solidify', { mesh: await load(shape) })).mesh.id),
        ),
      );
      assert.deepEqual(second, first);
    }
  });
});
