import assert from 'node:assert/strict';

import type { MeshId } from '../../extension/protocol/mesh';
import type { RepairOptions } from '../../extension/protocol/operations/repair';
import { REPAIR_STEPS } from '../../extension/protocol/repair-words';
import { describeAgreement, describeOnBackends, triples } from '../support/engine';
import { casePath, modelPath } from '../support/files';
import {
  cube,
  fanned,
  keepFaces,
  merge,
  moved,
  quadCube,
  reversed,
  type Shape,
  sphere,
  torus,
} from '../support/shapes';
import {
  add,
  assertClose,
  cross,
  dot,
  length,
  type Point,
  scale,
  seededRandom,
  subtract,
  unit,
} from '../support/vectors';
import { assertFields, cracked, latticeSoup, SOUND } from './flawed';

const flippedWhere = (shape: Shape, flip: (face: number) => boolean): Shape => ({
  ...shape,
  faces: shape.faces.map((face, i) => (flip(i) ? [...face].reverse() : face)),
});
const capless = keepFaces(sphere(5), (corners) => corners.every(([x, y, z]) => x + 2 * y + 2 * z < 2.4));

describeOnBackends('repair', ({ run, load, open, shapeOf }) => {
  async function repair(source: Shape | MeshId, options: RepairOptions = {}) {
    const result = await run('repair', {
      mesh: typeof source === 'number' ? source : await load(source),
      ...options,
    });
    const { inspection } = await run('inspect', { mesh: result.mesh.id });
    const done = Object.fromEntries(Object.entries(result.steps).filter(([, count]) => count > 0));
    return { ...result, done, after: inspection };
  }
  async function assertSame(mesh: MeshId, options?: RepairOptions) {
    const result = await repair(mesh, options);
    assert.deepEqual([result.changed, result.done], [false, {}]);
    assert.deepEqual(
      (await run('toData', { mesh: result.mesh.id })).data,
      (await run('toData', { mesh })).data,
    );
  }

  it('leaves sound meshes the same in every value', async () => {
    for (const name of ['hollow-cube.obj', 'uv-seams.obj', 'float-colours.ply', 'two-solids.stl'])
      await assertSame(await open(casePath(name)));
    await assertSame(await load(merge(cube([0, 0, 0], 1000), reversed(cube([1, 1, 1])))));
  });

  it('leaves fandisk.obj the same', async function () {
    await assertSame(await open(modelPath(this, 'fandisk.obj')));
  });

  it('does nothing when every step is off', async () => {
    await assertSame(await load(latticeSoup(1)), { skip: [...REPAIR_STEPS] });
  });

  for (const [name, step] of [
    ['stanford-bunny.obj', 'fillHoles'],
    ['featuretype.STL', 'weld'],
  ]) {
    it(`makes ${name} sound by ${step} alone`, async function () {
      const { done, after } = await repair(await open(modelPath(this, name)));
      assert.deepEqual(Object.keys(done), [step]);
      assertFields(after, { ...SOUND, components: 1 });
    });
  }

  it('welds rounding cracks, and wider ones when told to', async () => {
    const fine = await repair(cracked(sphere(2), 1e-7));
    assertFields(fine.after, { ...SOUND, triangles: 128 });
    assert.deepEqual([fine.mesh.vertices, fine.done], [66, { weld: 384 - 66 }]);
    assertFields((await repair(cracked(sphere(2), 1e-2), { weldTolerance: 0.02 })).after, {
      ...SOUND,
      triangles: 128,
    });
  });

  it('closes T-junctions, also those that a triangle without area hid', async () => {
    const { points, faces } = quadCube();
    const halves = [
      [4, 8, 7, 6],
      [8, 5, 7],
    ];
    const junction = (y: number): Shape =>
      fanned({ points: [...points, [0.5, y, 1]], faces: [faces[0], ...halves, ...faces.slice(2)] });
    const gap = await repair(junction(1e-7));
    assert.deepEqual(gap.done, { weld: 1 });
    assertFields(gap.after, { ...SOUND, triangles: 14 });

    const capped = junction(0);
    capped.faces.push([4, 5, 8], [0, 0, 1]);
    const { done, after } = await repair(capped, { skip: ['weld', 'fillHoles'] });
    assert.deepEqual(done, { dropDegenerate: 2 });
    assertFields(after, { ...SOUND, triangles: 14, volume: 1 });
  });

  it('keeps one side of a double-sided mesh, and neither of the wall between two solids', async () => {
    assertFields((await repair(await open(casePath('double-sided.obj')))).after, {
      ...SOUND,
      triangles: 12,
      volume: 1,
    });
    const { done, after } = await repair(merge(cube(), cube([1, 0, 0])));
    assert.deepEqual(done, { dropDuplicates: 4 });
    assertFields(after, { ...SOUND, components: 1, volume: 2 });
  });

  it('orients faces outward, whichever were flipped, and keeps a cavity', async () => {
    const random = seededRandom(3);
    const hollow = merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1])));
    for (const flip of [() => true, (face: number) => face % 5 === 0, (face: number) => face % 5 > 0]) {
      const { done, after } = await repair(flippedWhere(hollow, flip));
      assert.deepEqual(done, { orient: hollow.faces.filter((_, face) => flip(face)).length });
      assertFields(after, { ...SOUND, cavities: 1, volume: 26 });
    }
    const soup = cracked(sphere(2), 1e-2);
    const { mesh } = await repair(
      flippedWhere(soup, () => random() < 0.5),
      { skip: ['fillHoles'] },
    );
    assert.deepEqual(
      await shapeOf(mesh.id).then(({ faces }) => faces.map((face) => (face[1] - face[0] + 3) % 3)),
      soup.faces.map(() => 1),
    );
  });

  it('keeps a cavity in a shell that has a hole', async () => {
    const { after } = await repair(merge(capless, reversed(cube([0, 0, 0], 0.3))));
    assertFields(after, { ...SOUND, cavities: 1 });
  });

  it('parts solids that share an edge or a vertex, by a step that lasts in float32', async () => {
    for (const corner of [
      [1, 1, 0],
      [1, 1, 1],
    ] as Point[]) {
      const { done, mesh } = await repair(merge(cube(), cube(corner)));
      assert.deepEqual(done, { splitNonManifold: 2 - corner[2] });
      const { inspection } = await run('inspect', { mesh: await load(await shapeOf(mesh.id), Float32Array) });
      assertFields(inspection, { ...SOUND, components: 2, triangles: 24 });
      assertClose(inspection.volume!, 2, 1e-4);
    }
  });

  it('continues a sphere over a hole', async () => {
    const { after, preview } = await repair(capless);
    assertFields(after, SOUND);
    const radii = triples(preview.added.triangles).map((point) => length(add(point, preview.added.origin)));
    assert.equal(radii.length, 3 * (after.triangles - capless.faces.length));
    assertClose(
      radii,
      radii.map(() => 1),
      0.04,
    );
  });

  it('fills a flat hole flat, around its islands, and keeps polygons', async () => {
    const walls = (shape: Shape) => keepFaces(shape, (_, face) => face > 1);
    const bore = (x: number) => reversed(walls(moved(quadCube([x, 1, 0]), ([x, y, z]) => [x, y, 5 * z])));
    const { mesh, after } = await repair(merge(walls(quadCube([0, 0, 0], 5)), bore(1), bore(3)));
    assertFields(after, { ...SOUND, components: 1, vertices: 24 });
    assertClose(after.volume!, 125 - 10, 1e-9);
    assert.equal((await shapeOf(mesh.id, false)).faces.filter((face) => face.length === 4).length, 12);
  });

  it('fills ragged holes without crossing the surface', async () => {
    for (let seed = 0; seed < 4; seed++) {
      const random = seededRandom(seed);
      const ragged = keepFaces(
        seed % 2 ? sphere(4) : torus(60, 24),
        ([[x, y]]) => random() > (x > 0.8 && y > 0 ? 0.6 : 0.05),
      );
      assertFields((await repair(ragged)).after, SOUND, `seed ${seed}`);
      assertFields((await repair(keepFaces(sphere(4), () => random() > 0.1))).after, SOUND, `seed ${seed}`);
    }
  });

  it('leaves open the outline of a flat sheet, and holes above the limit', async () => {
    const grid = await shapeOf(await open(casePath('flat-grid.obj')));
    const mesh = await load(keepFaces(grid, (_, face) => face !== 270));
    const { steps, warnings } = await run('repair', { mesh });
    assert.equal(steps.fillHoles, 1);
    assert.match(warnings.join(), /left open: 1\. .*outline of a sheet/);
    const { after } = await repair(
      keepFaces(capless, (_, face) => face !== 7000),
      { maxHoleEdges: 3 },
    );
    const { boundaryEdges } = (await run('inspect', { mesh: await load(capless) })).inspection;
    assertFields(after, { holes: 1, boundaryEdges, triangles: capless.faces.length });
  });

  it('fills the holes of a terrain, but covers its outline with nothing that crosses it', async () => {
    const grid = keepFaces(await shapeOf(await open(casePath('flat-grid.obj'))), (_, face) => face !== 270);
    const hills = moved(grid, ([x, y]) => [
      x,
      y,
      0.1 * Math.sin(4 * Math.PI * x) * Math.sin(4 * Math.PI * y),
    ]);
    const { done, after } = await repair(hills);
    assert.deepEqual(done, { fillHoles: 1 });
    assertFields(after, {
      selfIntersections: 0,
      holes: 1,
      boundaryEdges: 64,
      triangles: grid.faces.length + 1,
    });
    const dome = keepFaces(sphere(3), (corners) => corners.every(([, , z]) => z > 0.3));
    assertFields((await repair(dome)).after, SOUND);
  });

  it('drops buried shells and debris, but no shell that shows', async () => {
    const { done, after, preview } = await repair(
      merge(cube([0, 0, 0], 3), cube([1, 1, 1]), cube([4, 0, 0], 0.01)),
    );
    assert.deepEqual([done, preview.removed.triangles.length], [{ dropBuried: 1, dropDebris: 1 }, 24 * 9]);
    assertFields(after, { ...SOUND, volume: 27 });
    await assertSame(await load(merge(sphere(3), cube([-0.59, -0.59, -0.59], 1.18))));
    await assertSame(await load(merge(...Array.from({ length: 20 }, (_, i) => cube([100 * i, 0, 0])))));
  });

  it('keeps a small model, in one piece or many, on a wide ground', async () => {
    const ground = moved(cube([-500, -500, -2], 1000), ([x, y, z]) => [x, y, z > 0 ? -1.5 : z]);
    await assertSame(await load(merge(ground, sphere(3))));
    const bricks = Array.from({ length: 30 }, (_, i) => cube([2 * i, 0, 0]));
    await assertSame(await load(merge(ground, ...bricks)));
  });

  it('carries attributes, parts and materials, and mends stored normals', async () => {
    const shape = flippedWhere(capless, (face) => face < 100);
    const corners = new Uint32Array(shape.faces.flat());
    const normalOf = ([a, b, c]: Point[]) => unit(cross(subtract(b, a), subtract(c, a)));
    const normals = shape.faces.flatMap((face) => normalOf(face.map((vertex) => shape.points[vertex])));
    const { materials } = (await run('toData', { mesh: await open(casePath('uv-seams.obj')) })).data;
    const sideOf = (face: number[]) => Number(face.every((vertex) => shape.points[vertex][2] > -0.5));
    const data = {
      positions: new Float32Array(shape.points.flat()),
      corners,
      attributes: [
        {
          name: 'height',
          domain: 'vertex' as const,
          width: 1,
          values: Float32Array.from(shape.points, ([, , z]) => z),
        },
        {
          name: 'uv',
          domain: 'corner' as const,
          width: 2,
          values: new Float32Array([...corners].flatMap((v) => shape.points[v].slice(0, 2))),
        },
        { name: 'normal', domain: 'face' as const, width: 3, values: new Float32Array(normals) },
      ],
      parts: ['low', 'high'],
      faceParts: Uint32Array.from(shape.faces, sideOf),
      materials: [materials[0], { ...materials[0], name: 'second' }],
      faceMaterials: Uint32Array.from(shape.faces, sideOf),
      unit: 'inch',
    };
    const { mesh } = await repair((await run('fromData', { data })).mesh.id);
    const result = (await run('toData', { mesh: mesh.id })).data;
    const { points, faces } = await shapeOf(mesh.id);
    const [height, uv, normal] = result.attributes.map(({ values }) => values);
    const sides = faces.map((_, face) => data.faceParts[face] ?? 1);
    const kept = 2 * corners.length;
    const expectedUv = faces.flat().flatMap((vertex) => points[vertex].slice(0, 2));
    assertClose(uv.subarray(0, kept), expectedUv.slice(0, kept), 0);
    // These values are the coordinates, so blends of the rim's lie in its plane, under the cover's point.
    const axis = unit([1, 2, 2]);
    faces.flat().forEach((vertex, corner) => {
      const blended: Point = [uv[2 * corner], uv[2 * corner + 1], height[vertex]];
      const offset = subtract(points[vertex], blended);
      if (length(offset) === 0) return;
      assertClose(dot(blended, axis), 0.78, 0.025);
      assertClose(length(cross(offset, axis)), 0, 0.05);
    });
    const own = new Set(faces.slice(0, shape.faces.length).flat());
    assert.ok([...own].every((vertex) => height[vertex] === points[vertex][2]));
    assert.ok(points.length > own.size + 100);
    assert.ok(triples(normal).every((stored, face) => dot(stored, points[faces[face][0]]) > 0.9));
    assert.deepEqual([[...result.faceParts], [...result.faceMaterials]], [sides, sides]);
    assert.deepEqual([result.parts, result.unit], [data.parts, 'inch']);
  });

  it('works at any scale and place', async () => {
    for (const [by, at] of [
      [1e-30, 0],
      [1e30, 0],
      [0.01, 5e6],
    ]) {
      const shape = moved(merge(capless, cube([2, 0, 0]), cube([3, 1, 0])), (point) =>
        add(scale(point, by), [at, at, 0]),
      );
      assertFields((await repair(shape)).after, { ...SOUND, components: 3 }, `scale ${by}`);
    }
  });

  it('makes any soup manifold', async () => {
    for (let seed = 0; seed < 40; seed++) {
      const { after } = await repair(latticeSoup(seed, 10 + seed));
      assertFields(
        after,
        { nonManifoldEdges: 0, nonManifoldVertices: 0, duplicateTriangles: 0 },
        `seed ${seed}`,
      );
    }
  });

  it('takes any choice of steps, on polygons too, and runs no other', async () => {
    for (let seed = 0; seed < 60; seed++) {
      const random = seededRandom(seed);
      const { points, faces } = latticeSoup(seed, 20);
      const polygons = faces.map((face, i) => (i % 3 ? face : [...face, ...faces[i + 1].slice(i % 2)]));
      const options = { skip: REPAIR_STEPS.filter(() => random() >= 0.6) };
      const { done, after } = await repair({ points, faces: polygons }, options);
      assert.ok(Object.keys(done).every((step) => !options.skip.includes(step)));
      if (!options.skip.includes('splitNonManifold'))
        assertFields(after, { nonManifoldEdges: 0, nonManifoldVertices: 0 }, `seed ${seed}`);
    }
  });

  it('welds everything into nothing, and says so, when the tolerance is huge', async () => {
    await assert.rejects(repair(cracked(sphere(6), 1e-3), { weldTolerance: 10 }), /nothing would be left/);
  });

  it('says why it cannot', async () => {
    await assert.rejects(repair({ ...cube(), faces: [] }), /no faces to repair/);
    await assert.rejects(repair({ ...cube(), faces: [[0, 0, 1]] }), /no face with an area/);
    await assert.rejects(repair(cube(), { weldTolerance: -1 }), { kind: 'usage' });
  });
});

describeAgreement('repair', (cpu, cuda) => {
  for (const name of ['teapot.obj', 'sub.obj', 'featuretype.STL', 'stanford-bunny.obj']) {
    it(`does the same to ${name}`, async function () {
      const mesh = await cpu.open(modelPath(this, name));
      const [a, b] = await Promise.all([cpu, cuda].map(({ run }) => run('repair', { mesh })));
      assert.deepEqual([a.steps, a.mesh.triangles], [b.steps, b.mesh.triangles]);
    });
  }
});
