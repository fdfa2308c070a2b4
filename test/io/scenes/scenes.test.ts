// FBX, Collada and USD, against the figures of Blender, OpenUSD and ufbx.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import { engine } from '../../support/engine';
import { casePath, publicPath } from '../../support/files';
import { assertClose, dot, length, type Point, seededRandom } from '../../support/vectors';
import {
  areaOf,
  areaVector,
  assertRefused,
  atCorners,
  faceStart,
  facesOf,
  folderWith,
  open,
  read,
  trianglesOf,
} from '../support';
import { caseBytes, caseText, type Figures, figuresOfParts, materialNamed, paintOf } from './support';

const BLENDER = ['scene.fbx', 'z-up.fbx', 'scene.dae', 'scene.usdz'];

describe('reading scenes', () => {
  for (const folder of ['blender', 'fbx', 'usd']) {
    const expected = JSON.parse(caseText(`${folder}/expected.json`));
    for (const [names, { unit, up, parts }] of Object.entries<{ unit: string; up: string; parts: Figures[] }>(
      expected,
    )) {
      for (const path of names.split(' ').map((name) => `${folder}/${name}`)) {
        it(`places each part of ${path}, facing outward`, async () => {
          const { mesh } = await engine.run('open', { path: casePath(path) });
          const found = figuresOfParts(await open(casePath(path)));
          assert.deepEqual([mesh.unit, mesh.up, found.length], [unit, up, parts.length]);
          parts.forEach((part, k) => {
            const own = found.find(({ name }) => name === part.name) ?? found[k];
            assertClose(
              [own.faces, own.area / part.area, own.volume / part.volume],
              [part.faces, 1, 1],
              1e-5,
            );
            assertClose([...own.min, ...own.max], [...part.min, ...part.max], 1e-5 * Math.sqrt(part.area));
          });
        });
      }
    }
  }

  for (const name of BLENDER) {
    it(`gives ${name} Blender's materials, texture, UVs and normals`, async () => {
      const mesh = await open(casePath(`blender/${name}`));
      assert.deepEqual(mesh.warnings, []);
      assert.deepEqual(paintOf(mesh, 'mirrored').sort(), [...new Array(7).fill('green'), 'red']);
      assertClose(materialNamed(mesh, 'green').color, [0.2, 0.6, 0.4, 1], 1e-4);
      const { bytes } = mesh.textures[materialNamed(mesh, 'checked').colorTexture];
      assert.ok(caseBytes('blender/checks.png').equals(bytes));

      const [uvs, normals] = [atCorners(mesh, 'uv'), atCorners(mesh, 'normal')];
      const { min, max } = figuresOfParts(mesh).find((part) => part.name === 'globe');
      const up = name === 'scene.fbx' ? 1 : 2;
      facesOf(mesh).forEach((vertices, face) => {
        const points = vertices.map(
          (vertex) => [...mesh.positions.subarray(3 * vertex, 3 * vertex + 3)] as Point,
        );
        const side = points.slice(2).map((point, k) => areaVector([points[0], points[k + 1], point]))[0];
        points.forEach((point, k) => {
          const corner = faceStart(mesh, face) + k;
          assert.ok(dot(side, normals.slice(3 * corner, 3 * corner + 3) as Point) > 0.9 * length(side));
          // A globe's v is its latitude.
          const height = Math.min(Math.max((2 * (point[up] - min[up])) / (max[up] - min[up]) - 1, -1), 1);
          if (mesh.parts[mesh.faceParts[face]] === 'globe')
            assertClose(uvs[2 * corner + 1], 0.5 + Math.asin(height) / Math.PI, 1e-3);
        });
      });
    });
  }

  it('takes no texture from outside the allowed folders', async () => {
    const dae = caseText('blender/scene.dae').replace('>checks.png<', '>../checks.png<');
    const folder = folderWith({ 'in/scene.dae': dae, 'checks.png': caseBytes('blender/checks.png') });
    const path = join(folder, 'in/scene.dae');
    assert.equal((await open(path)).textures.length, 1);
    const { textures, warnings } = await open(path, { sideFileRoots: [join(folder, 'in')] });
    assert.equal(textures.length, 0);
    assert.match(warnings.join(), /^The texture "..\/checks.png" .*outside/);
  });

  it('refuses a Collada node that holds itself', () => {
    const loop = '<node id="loop"><instance_node url="#loop"/></node></visual_scene>';
    return assertRefused(
      read('a.dae', caseText('blender/scene.dae').replace('</visual_scene>', loop)),
      /levels of nodes/,
    );
  });

  it('names the way out of FBX 6', () =>
    assertRefused(
      read('a.fbx', caseText('fbx/pivots.fbx').replace('7500', '6100')),
      /^is FBX 6.1.*FBX 2011 or later/,
    ));

  for (const path of [
    ...['fbx', 'dae', 'usdz'].map((end) => `blender/scene.${end}`),
    'fbx/pivots.fbx',
    'usd/scene.usda',
    'usd/scene.usdc',
  ]) {
    it(`says that a part of ${path} is truncated`, async () => {
      const whole = caseBytes(path);
      const share = 0.1 + 0.8 * seededRandom(whole.length)();
      await assertRefused(
        read(path.replace('/', '-'), whole.subarray(0, share * whole.length)),
        /^ends [^\n]*truncated/,
      );
    });
  }

  // The areas are those of three.js, and of the cube that it does not read.
  const PUBLIC = {
    'ConcavePolygon.dae': [64, 0.245497],
    'blue_cube.dae': [12, 24],
    'cube_tristrips.dae': [12, 60_000],
    'blender_282_suzanne_and_transform_7400_binary.fbx': [1936, 20.8238],
    'max_instanced_material_7700_binary.fbx': [36, 7200.007],
    'maya_cone_7500_ascii.fbx': [30, 10.0146],
  };
  for (const [name, [triangles, area]] of Object.entries(PUBLIC)) {
    it(`reads the public ${name}`, async function () {
      const mesh = await open(publicPath(this, `more-formats/${name}`));
      assertClose([trianglesOf(mesh).length, areaOf(mesh) / area], [triangles, 1], 1e-4);
    });
  }
});
