import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import type { Step } from '../../../extension/protocol/steps';
import { engine } from '../../support/engine';
import { casePath, MESHES } from '../../support/files';
import { moved, sphere, unwelded } from '../../support/shapes';
import { assertClose, type Point } from '../../support/vectors';
import { folderWith, png, save } from '../support';
import { drawnByThree, errorsIn, gltfpack, jsonOf } from './consumers';
import { fullScene, Scene } from './scenes';
import { differencesOf, distanceBetween, GEOMETRY, rewritten } from './support';

const filesUnder = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true }).flatMap((name) =>
        /\.gl(b|tf)$/.test(`${name}`) ? join(folder, `${name}`) : [],
      )
    : [];

/** The validator and three.js take seconds over a larger file, whose structure is still compared. */
const isSmall = ({ input }: { input: string }) => statSync(input).size < 1e6;

const HALVE: Step = { operation: 'simplify', ratio: 0.5, measure: false };

describe('a glTF file that is saved as glTF', () => {
  const made: Record<string, string> = {};
  let files: string[];
  before(async () => {
    const plain = await fullScene().save('plain.glb');
    const packed = (name: string, flags: string) =>
      gltfpack(plain, join(dirname(plain), name), `-kn -ke -kv ${flags}`);
    Object.assign(made, {
      plain,
      draco: await fullScene().save('draco.glb', { withDraco: true }),
      meshopt: await packed('meshopt.glb', '-cc'),
      floats: await packed('floats.glb', '-cc -vpf -vtf'),
    });
    files = [...Object.values(made), ...filesUnder(casePath('')), ...filesUnder(MESHES)];
  });

  /** The validator finds nothing that it did not find in the source. */
  async function assertValid({ input, output }: { input: string; output: string }) {
    const errors = await errorsIn(output);
    if (errors.length === 0) return;
    const codes = (list: string[]) => new Set(list.map((error) => error.split(' ')[0]));
    const known = codes(await errorsIn(input));
    assert.deepEqual(
      errors.filter((error) => !known.has(error.split(' ')[0])),
      [],
      input,
    );
  }

  it('is an equal document, and three.js draws the same', async function () {
    const results = [];
    for (const file of files) results.push(await rewritten(file, []));
    differencesOf(this, results).forEach((paths, at) => assert.deepEqual(paths, [], files[at]));
    for (const result of results.filter(isSmall)) {
      await assertValid(result);
      const [before, after] = [await drawnByThree(result.input), await drawnByThree(result.output)];
      assert.ok(JSON.stringify(before) === JSON.stringify(after), result.input);
    }
  });

  it('differs only in its geometry after simplifying, and is smaller', async function () {
    const results = [];
    for (const file of files) results.push(await rewritten(file, [HALVE]));
    const differences = differencesOf(this, results);
    for (const [at, result] of results.entries()) {
      const { input, output, steps, after, warnings } = result;
      // Of two triangles with a material each, one must go.
      if (input.endsWith('two-textures.glb')) {
        assert.match(warnings.join(), /Materials that vanished/);
        continue;
      }
      assert.deepEqual(
        differences[at].filter((path) => !GEOMETRY.test(path)),
        [],
        input,
      );
      if (isSmall(result)) {
        await assertValid(result);
        assert.equal((await drawnByThree(output)).faces.length, result.triangles, input);
      }
      assert.equal(after.triangles, result.triangles, input);
      if (steps[0].source.triangles < 100) continue;
      assert.ok(result.outcome.reachedTarget, `${input}: ${result.warnings}`);
      assert.ok(statSync(output).size < statSync(input).size, `${input} has grown`);
    }
  });

  for (const step of [
    { operation: 'enhance' },
    { operation: 'repair' },
    { operation: 'normals' },
  ] as Step[]) {
    it(`keeps all else through ${step.operation}`, async function () {
      const results = [];
      for (const file of Object.values(made)) results.push(await rewritten(file, [step]));
      const isMeant = (path: string) =>
        GEOMETRY.test(path) || /\/(NORMAL|componentType|normalized)$/.test(path);
      for (const paths of differencesOf(this, results)) {
        assert.ok(paths.length > 0);
        assert.deepEqual(
          paths.filter((path) => !isMeant(path)),
          [],
        );
      }
      for (const result of results) await assertValid(result);
    });
  }

  it('keeps, when vertices only move, the accessors of all that stayed', async function () {
    const [paths] = differencesOf(this, [await rewritten(made.plain, [{ operation: 'enhance' }])]);
    const changed = new Set(paths.map((path) => path.split('/')[6]));
    assert.deepEqual([...changed].filter((semantic) => semantic !== 'TANGENT').sort(), [
      'NORMAL',
      'POSITION',
    ]);
  });

  for (const kind of ['draco', 'meshopt', 'floats']) {
    it(`reports the error of the ${kind} file that is written, after two steps`, async () => {
      const first = await rewritten(made[kind], [HALVE]);
      const steps: Step[] = [HALVE, { ...HALVE, measure: true }];
      const { output, outcome } = await rewritten(made[kind], steps);
      assert.deepEqual(jsonOf(output).extensionsRequired, jsonOf(made[kind]).extensionsRequired);
      const { rms, max } = await distanceBetween(
        await drawnByThree(first.output),
        await drawnByThree(output),
      );
      assertClose(outcome.error['rms'] / rms, 1, 0.03);
      // It also counts how far the limb's seam moved.
      assert.ok(outcome.error['max'] > 0.97 * max && outcome.error['max'] < 1.5 * max);
    });
  }

  it('keeps the values of a mesh that shared its compressed views with one that changed', async () => {
    for (const input of [made.meshopt, made.floats]) {
      // Only the limb is open, and the rocks are to its right.
      const { output, outcome } = await rewritten(input, [{ operation: 'repair' }]);
      const rocksOf = async (file: string) => (await drawnByThree(file)).points.filter(([x]) => x > 1);
      assert.ok(outcome.changed);
      assert.deepEqual(await rocksOf(output), await rocksOf(input));
    }
  });

  for (const step of [HALVE, { operation: 'remesh', edge: '10%', measure: false } as const]) {
    it(`gets a baked texture from ${step.operation}, where every face is a UV island`, async function () {
      const scene = new Scene();
      const shape = unwelded(sphere(3));
      const texture = scene.document.createTexture().setImage(png(200)).setMimeType('image/png');
      const mesh = scene.mesh('scan', shape);
      mesh
        .listPrimitives()[0]
        .setAttribute('TEXCOORD_0', scene.accessor(shape.points.map((_, at) => [(at % 40) / 40, at / 1600])))
        .setMaterial(scene.document.createMaterial('photo').setBaseColorTexture(texture));
      scene.node('stand').addChild(scene.document.createNode('scan').setMesh(mesh));
      const result = await rewritten(await scene.save('scan.glb'), [step]);
      assert.match(result.warnings.join(), /its texture was baked/);
      const others = differencesOf(this, [result])[0].filter((path) => !GEOMETRY.test(path));
      assert.deepEqual(others, ['/images/0/content', '/images/0/name', '/samplers', '/textures/0/sampler']);
      await assertValid(result);
    });
  }

  it('stores once what two meshes share, and names an extension that held only for the old faces', async () => {
    const scene = new Scene();
    scene.node('a').setMesh(scene.mesh('a', sphere(3)));
    const input = await scene.save('a.gltf');
    const json = jsonOf(input);
    const [primitive] = json.meshes[0].primitives;
    json.meshes.push({ primitives: [{ ...primitive, extensions: { FB_ngon_encoding: {} } }] });
    json.scenes[0].nodes.push(json.nodes.push({ mesh: 1, scale: [3, 3, 3] }) - 1);
    writeFileSync(input, JSON.stringify(json));
    const { output, warnings } = await rewritten(input, [HALVE]);
    const { meshes, accessors } = jsonOf(output);
    assert.deepEqual([meshes[1].primitives, accessors.length], [meshes[0].primitives, 2]);
    assert.match(warnings.join(), /"FB_ngon_encoding" was left out/);
  });

  it('is moved by one new node, with its animation', async function () {
    const step: Step = { operation: 'transform', up: 'z', scale: 2 };
    const result = await rewritten(made.plain, [step]);
    const [paths] = differencesOf(this, [result]);
    assert.deepEqual(paths, ['/nodes', '/scenes/0/nodes', '/scenes/1/nodes/0']);
    await assertValid(result);
    const expected = moved(await drawnByThree(made.plain, 1), ([x, y, z]): Point => [2 * x, -2 * z, 2 * y]);
    assertClose((await drawnByThree(result.output, 1)).points.flat(), expected.points.flat(), 1e-5);
  });

  it('keeps its real size when a step has converted its unit', async () => {
    const { output } = await rewritten(made.plain, [{ operation: 'transform', unit: 'mm' }]);
    assertClose(
      (await drawnByThree(output)).points.flat(),
      (await drawnByThree(made.plain)).points.flat(),
      1e-5,
    );
  });

  it('takes in its side files as they were when it was opened', async function () {
    const input = await fullScene().save('apart.gltf', { interleaved: false });
    const { mesh } = await engine.run('open', { path: input });
    const reference = await rewritten(input, [], 'before.glb');
    assert.deepEqual(differencesOf(this, [reference, await rewritten(input, [])]), [[], []]);
    rmSync(dirname(input), { recursive: true });
    const output = join(folderWith(), 'after.glb');
    await engine.run('save', { mesh: mesh.id, path: output });
    assert.deepEqual(readFileSync(output), readFileSync(reference.output));
  });

  it('keeps the name of an image that is missing, or is no image', async () => {
    const input = await fullScene().save('apart.gltf');
    const { uri } = jsonOf(input).images[0];
    writeFileSync(join(dirname(input), uri), 'a letter');
    assert.equal(jsonOf((await rewritten(input, [], 'a.glb')).output).images[0].uri, uri);
  });

  it('says once, on opening, that animations are not played', async () => {
    const { warnings } = await rewritten(made.plain, []);
    assert.deepEqual(
      warnings.filter((text) => text.startsWith('Animations')),
      ['Animations are not played.'],
    );
  });

  it('keeps every map of a tiled texture, and blames no second UVs', async function () {
    const result = await rewritten(casePath('faults/tiled-texture.glb'), []);
    assert.doesNotMatch(result.warnings.join(), /second|Left out/);
    assert.match(
      (await rewritten(result.input, [], 'a.obj')).warnings.join(),
      /textures with a placement of their own/,
    );
  });

  const LOST =
    "loses the file's node tree, pivots, instancing, other scenes, cameras, lights, animations, skins, morph targets, " +
    'tangents, second UVs, lines and points, extras and copyright.';
  const SHEAR = [
    [1, 1, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ];
  for (const [cause, steps, name] of [
    ['This PLY file holds one plain mesh', [], 'a.ply'],
    ['Rebuild makes one plain mesh', [{ operation: 'rebuild', resolution: 16 }], 'a.glb'],
    ['Transform makes one plain mesh', [{ operation: 'transform', matrix: SHEAR }], 'a.glb'],
  ] as [string, Step[], string][]) {
    it(`names each kind of thing that is lost: ${cause}`, async () => {
      const { warnings } = await rewritten(made.plain, steps, name);
      assert.deepEqual(
        warnings.filter((text) => text.includes('loses')),
        [`${cause}, which ${LOST}`],
      );
    });
  }
});

describe('a new glTF file', () => {
  const { points, faces } = sphere(0);
  const ball = { positions: new Float32Array(points.flat()), corners: new Uint32Array(faces.flat()) };

  it('leaves out a texture that has no UVs, and says so', async () => {
    const file = join(folderWith(), 'a.glb');
    const textures = [{ mimeType: 'image/png', bytes: png() }];
    const data = {
      ...ball,
      materials: [{ colorTexture: 0 }],
      faceMaterials: new Uint32Array(faces.length),
      textures,
    };
    assert.match((await save(data as never, file)).warnings.join(), /no UVs/);
    assert.deepEqual(await errorsIn(file), []);
  });

  it('holds more values on a vertex than one stride can', async () => {
    const file = join(folderWith(), 'a.glb');
    const values = new Float32Array(points.length).fill(1);
    const attributes = Array.from({ length: 70 }, (_, at) => ({
      name: `p${at}`,
      domain: 'vertex' as const,
      width: 1,
      values,
    }));
    await save({ ...ball, attributes }, file);
    assert.deepEqual(await errorsIn(file), []);
    assert.equal(Object.keys(jsonOf(file).meshes[0].primitives[0].attributes).length, 71);
  });

  it('leaves alone the accessors that an unknown extension may name', async () => {
    const scene = new Scene();
    scene.node('ball').setMesh(scene.mesh('ball', sphere(3)));
    scene.accessor([[1], [2], [3]]).setName('secret');
    const { input, output } = await rewritten(await scene.save('a.glb'), [
      { operation: 'simplify', ratio: 0.5 },
    ]);
    const placeIn = (file: string) => jsonOf(file).accessors.findIndex(({ name }) => name === 'secret');
    assert.equal(placeIn(output), placeIn(input));
    assert.deepEqual(await errorsIn(output), []);
  });
});
