// Steps that go through a glTF file's meshes, and the figures that they give for the flattened result.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';

import { EngineClient } from '../../extension/engine/client';
import { drawnByThree, errorsIn, gltfpack, jsonOf } from '../io/gltf/consumers';
import { addLimb, bumpy, Scene } from '../io/gltf/scenes';
import { distanceBetween, rewritten } from '../io/gltf/support';
import { describeOnBackends, engine } from '../support/engine';
import { casePath } from '../support/files';
import { cube, keepFaces, sphere } from '../support/shapes';
import { assertClose, length, subtract } from '../support/vectors';

/** One mesh at each of these scales, side by side. */
function placed(shape: Parameters<Scene['primitive']>[0], ...scales: [number, number, number][]) {
  const scene = new Scene();
  const mesh = scene.mesh('thing', shape);
  scales.forEach((scale, at) =>
    scene
      .node(`copy ${at}`)
      .setMesh(mesh)
      .setScale(scale)
      .setTranslation([20 * at, 0, 0]),
  );
  return scene.save('placed.glb');
}

const trianglesByMesh = (file: string): number[] => {
  const { meshes, accessors } = jsonOf(file);
  return meshes.map(({ primitives }) => accessors[primitives[0].indices].count / 3);
};

describeOnBackends('a step on a document', ({ run, open, shapeOf }) => {
  it('counts and marks a repair in every instance', async () => {
    const holed = keepFaces(sphere(3), (_, face) => face > 0);
    const mesh = await open(await placed(holed, [1, 1, 1], [-3, 3, 3]));
    const { mesh: result, steps, preview, deviation } = await run('repair', { mesh });
    assert.equal(steps.fillHoles, 2);
    assert.equal((await run('inspect', { mesh: result.id })).inspection.closed, true);
    const { origin, triangles } = preview.added;
    const xs = [...triangles].filter((_, at) => at % 9 === 0).map((x) => x + origin[0]);
    assert.deepEqual([...new Set(xs.map((x) => Math.round(x / 20)))], [0, 1]);
    assert.ok(deviation.max < 1e-6 && deviation.addedArea < 0.01);
  });

  it('maps how far enhancing moved each vertex in the world', async () => {
    const mesh = await open(await placed(bumpy(4), [1, 1, 1], [1, 2, 4]));
    const { mesh: result, displacement, maxDisplacement } = await run('enhance', { mesh });
    const [before, after] = [await shapeOf(mesh), await shapeOf(result.id)];
    const moves = before.points.map((point, at) => length(subtract(after.points[at], point)));
    assertClose(displacement.values.map(Math.abs), moves, 1e-6);
    assertClose(maxDisplacement, Math.max(...moves), 1e-6);
    assert.ok(maxDisplacement > 1e-3);
  });

  it('holds a largest error in the world, at the largest instance', async () => {
    const mesh = await open(await placed(bumpy(4), [1, 1, 1], [2, 5, 5]));
    const { mesh: result, error } = await run('simplify', { mesh, maxError: 0.1 });
    const { max } = await distanceBetween(await shapeOf(mesh), await shapeOf(result.id));
    assert.ok(max > 0.05 && max <= 0.1, `${max}`);
    assertClose(error.max / max, 1, 0.02);
  });
});

describe('a step on a document', () => {
  it('gives more triangles to the mesh that is larger in the world', async () => {
    const scene = new Scene();
    scene.node('small').setMesh(scene.mesh('small', bumpy(4)));
    const larger = bumpy(4);
    larger.points[0][0] += 1e-3; // or the two would be one geometry
    scene.node('large').setMesh(scene.mesh('large', larger)).setScale([4, 4, 4]).setTranslation([10, 0, 0]);
    const { output } = await rewritten(await scene.save('a.glb'), [
      { operation: 'simplify', triangles: 1000, measure: false },
    ]);
    const [small, large] = trianglesByMesh(output);
    assert.ok(small + large >= 999 && small + large <= 1000 && large > 3 * small, `${small} and ${large}`);
  });

  it('keeps a skinned, morphed limb within twice its error at rest, when three.js poses it', async () => {
    const input = await addLimb(new Scene()).save('limb.glb');
    const { output } = await rewritten(input, [{ operation: 'simplify', ratio: 0.1, measure: false }]);
    assert.deepEqual(await errorsIn(output), []);
    const errorAt = async (seconds: number) =>
      distanceBetween(await drawnByThree(input, seconds), await drawnByThree(output, seconds));
    const [rest, posed] = [await errorAt(0), await errorAt(1)];
    assert.ok(posed.rms <= 2 * rest.rms && posed.max <= 2 * rest.max, JSON.stringify({ rest, posed }));
  });

  it('holds a largest error through quantization', async () => {
    const plain = await placed(bumpy(4), [1, 1, 1]);
    const input = await gltfpack(plain, plain.replace('placed', 'packed'), '-c -vp 8');
    const { output } = await rewritten(input, [{ operation: 'simplify', maxError: 0.02 }]);
    const { max } = await distanceBetween(await drawnByThree(input), await drawnByThree(output));
    assert.ok(max > 0.005 && max <= 0.02, `${max}`);
  });

  it('works on meshes that are cut from one surface together', async () => {
    const scene = new Scene();
    for (const side of [1, -1]) {
      const half = keepFaces(
        bumpy(4),
        (corners) => side * corners.reduce((sum, [x, y]) => sum + x + y / 3, 0) > 0,
      );
      scene.node(`${side}`).setMesh(scene.mesh(`${side}`, half));
    }
    const input = await scene.save('halves.glb');
    assert.equal((await rewritten(input, [{ operation: 'repair' }])).outcome.changed, false);
    const { after, output } = await rewritten(input, [
      { operation: 'enhance' },
      { operation: 'simplify', ratio: 0.1, measure: false },
    ]);
    assert.deepEqual([after.closed, after.components, trianglesByMesh(output).length], [true, 1, 2]);
  });

  it('leaves solids that touch as they are, and says so', async () => {
    const scene = new Scene();
    for (const x of [0, 1]) scene.node(`${x}`).setMesh(scene.mesh(`${x}`, cube([x, 0, 0])));
    const { outcome, warnings } = await rewritten(await scene.save('a.glb'), [{ operation: 'repair' }]);
    assert.equal(outcome.changed, false);
    assert.match(warnings.join(), /repaired one by one/);
  });

  it('packs its map for a panel', async () => {
    const { mesh } = await engine.run('open', { path: await placed(bumpy(3), [1, 1, 1], [2, 2, 2]) });
    const packing = { mesh: mesh.id, operation: 'enhance', budget: 100_000, key: '1' };
    const plain = await engine.run('enhance', { mesh: mesh.id });
    const packed = (await engine.run('runAndPack', packing)) as typeof plain;
    assert.equal(packed.maxDisplacement, plain.maxDisplacement);
    assert.notDeepEqual(Object.keys(packed.displacement), Object.keys(plain.displacement));
    const path = (await placed(cube(), [1, 1, 1])).replace('placed', 'saved');
    await engine.run('save', { mesh: packed.mesh.id, path });
    assert.deepEqual(trianglesByMesh(path), [bumpy(3).faces.length]);
  });

  it('is made again after the engine has restarted', async () => {
    const client = new EngineClient({ script: resolve('dist/engine.js') });
    try {
      const { mesh } = await client.run('open', { path: casePath('faults/glass-door.glb') });
      const half = await client.run('simplify', { mesh: mesh.id, ratio: 0.5 });
      client.release(mesh.id);
      process.kill(client.pid, 'SIGKILL');
      const path = (await placed(cube(), [1, 1, 1])).replace('placed', 'saved');
      await client.run('save', { mesh: half.mesh.id, path });
      assert.deepEqual([jsonOf(path).nodes.length, trianglesByMesh(path)], [4, [half.mesh.triangles / 2]]);
    } finally {
      client.dispose();
    }
  });
});
