import assert from 'node:assert/strict';

import { referenceFaceNormals, referenceVertexNormals } from '../references/normals';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import {
  cube,
  merge,
  moved,
  quadCube,
  reversed,
  type Shape,
  sphere,
  torus,
  unwelded,
} from '../support/shapes';
import { add, assertClose, type Point, scale, seededRandom } from '../support/vectors';

const WEIGHTS = ['uniform', 'area', 'angle'] as const;

function bumpy(shape: Shape, seed: number) {
  const random = seededRandom(seed);
  return moved(shape, (point) => point.map((x) => Math.fround(x + 0.06 * random())) as Point);
}

describeOnBackends('normals', ({ run, load, open, shapeOf }) => {
  const normals = async (mesh: number, options = {}) =>
    (await run('normalLayer', { mesh, ...options })).layer.values;

  it("point along a cube's diagonals by default, however its sides are cut", async () => {
    const shape = cube([-1, -1, -1], 2);
    assertClose(
      await normals(await load(shape)),
      shape.points.flat().map((x) => x / Math.sqrt(3)),
      1e-6,
    );
  });

  for (const [precision, tolerance] of [
    ['single', 2e-6],
    ['double', 1e-13],
  ] as const) {
    it(`match the reference in ${precision} precision, on triangles, quads and unwelded faces`, async () => {
      const shapes = [
        bumpy(sphere(2), 1),
        merge(bumpy(quadCube([3, 0, 0]), 2), bumpy(torus(9, 7), 3)),
        unwelded(bumpy(torus(8, 6), 4)),
      ];
      for (const shape of shapes) {
        for (const mesh of [await load(shape, Float32Array), await load(shape, Float64Array)]) {
          const perFace = await normals(mesh, { per: 'face', precision });
          assert.ok(perFace instanceof (precision === 'single' ? Float32Array : Float64Array));
          assertClose(perFace, referenceFaceNormals(shape).flat(), tolerance);
          for (const weight of WEIGHTS) {
            assertClose(
              await normals(mesh, { weight, precision }),
              referenceVertexNormals(shape, weight).flat(),
              tolerance,
            );
          }
        }
      }
    });
  }

  it('match the reference on more faces than a CPU takes at once', async () => {
    const shape = bumpy(
      moved(torus(180, 100), (point) => scale(point, 30)),
      8,
    );
    assertClose(await normals(await load(shape)), referenceVertexNormals(shape, 'angle').flat(), 2e-6);
  });

  it('weigh a reflex corner by its inside angle', async () => {
    // An L in the plane z = 0, and an upright right angle at its reflex corner.
    const points: Point[] = [
      [2, 1, 0],
      [1, 1, 0],
      [1, 2, 0],
      [0, 2, 0],
      [0, 0, 0],
      [2, 0, 0],
      [1, 1, 1],
    ];
    const mesh = await load({
      points,
      faces: [
        [0, 1, 2, 3, 4, 5],
        [1, 2, 6],
      ],
    });
    assertClose((await normals(mesh)).subarray(3, 6), scale([1, 0, 3], 1 / Math.sqrt(10)), 1e-6);
  });

  it('are zero where faces cancel, have no area or are missing', async () => {
    const sheet = bumpy(torus(5, 4), 5);
    const loose: Shape = {
      points: [
        [7, 0, 0],
        [8, 0, 0],
        [9, 0, 0],
        [9, 9, 9],
      ],
      faces: [
        [0, 1, 2],
        [0, 0, 1],
      ],
    };
    const mesh = await load(merge(sheet, reversed(sheet), loose));
    const zeros = new Float32Array(3 * (2 * sheet.points.length + loose.points.length));
    for (const weight of WEIGHTS) assertClose(await normals(mesh, { weight }), zeros, 0);
    assertClose((await normals(mesh, { per: 'face' })).subarray(-6), zeros.subarray(0, 6), 0);
  });

  it('survive tiny, huge, distant and needle-thin meshes', async () => {
    const needle: Shape = {
      points: [
        [0, 0, 0],
        [1, 2, 3],
        [2 + 1e-6, 4, 6],
      ],
      faces: [[0, 1, 2]],
    };
    for (const [size, offset] of [
      [1, 0],
      [1e-30, 0],
      [1e30, 0],
      [0.01, 4680000],
    ]) {
      const shape = moved(size === 1 ? needle : bumpy(sphere(1), 6), (point) =>
        add(scale(point, size), [offset, offset, 0]),
      );
      assertClose(
        await normals(await load(shape), { per: 'face' }),
        referenceFaceNormals(shape).flat(),
        2e-6,
      );
    }
  });

  it('can be attached to the mesh', async () => {
    const { mesh } = await run('normals', { mesh: await load(quadCube()), per: 'face' });
    assert.deepEqual(mesh.attributes, [{ name: 'normal', domain: 'face', width: 3 }]);
    const { data } = await run('toData', { mesh: mesh.id });
    assertClose(data.attributes[0].values, referenceFaceNormals(quadCube()).flat(), 1e-6);
  });

  it('match the reference on the bunny', async function () {
    const mesh = await open(modelPath(this, 'stanford-bunny.obj'));
    assertClose(await normals(mesh), referenceVertexNormals(await shapeOf(mesh), 'angle').flat(), 1e-4);
  });
});

describeAgreement('normals', (cpu, cuda) => {
  it('agree', async () => {
    const mesh = await cpu.load(unwelded(bumpy(torus(90, 40), 7)));
    for (const weight of WEIGHTS) {
      const [onCpu, onGpu] = [
        await cpu.run('normalLayer', { mesh, weight }),
        await cuda.run('normalLayer', { mesh, weight }),
      ];
      assertClose(onGpu.layer.values, onCpu.layer.values, 1e-4);
    }
  });
});
