// PLY, OBJ and MTL, as MeshLab and the loaders of three.js see what we write.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { PNG } from 'pngjs';

import { plainMaterial } from '../../extension/engine/files/materials';
import type { TextureData } from '../../extension/protocol/mesh-data';
import { judge } from '../judges';
import { engine } from '../support/engine';
import { casePath } from '../support/files';
import { cube, merge, moved, objText } from '../support/shapes';
import { add, assertClose, scale } from '../support/vectors';
import { atCorners, folderWith, open, png, save, trianglesOf } from './support';

async function converted(source: string, name: string, text = false) {
  const path = join(folderWith(), name);
  const { mesh } = await engine.run('open', { path: source });
  const { warnings } = await engine.run('save', { mesh: mesh.id, path, text });
  return { path, warnings, before: await open(source) };
}

const objFile = (text: string) => join(folderWith({ 'in.obj': text }), 'in.obj');
const tenths = moved(cube(), (point) => scale(point, 0.1));
const colouredObj = () =>
  objFile(objText(tenths).replace(/^v .*/gm, (line, at) => `${line} ${(at % 7) / 7} 0.333 0.9`));

/** Two quads with a seam between them. The first has the material "a". */
function texturedQuads(second: string) {
  const obj = `mtllib in.mtl
v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl a\nf 1/1 2/2 5/3 4/4\nusemtl ${second}\nf 2/1 3/2 6/3 5/4\n`;
  const files = {
    'in.obj': obj,
    'in.mtl': 'newmtl a\nmap_Kd a.png\nnewmtl b\nKd 1 0 0\n',
    'a.png': png(255),
  };
  return join(folderWith(files), 'in.obj');
}

async function plyInThree(path: string) {
  const { PLYLoader } = await import('three/examples/jsm/loaders/PLYLoader.js');
  const geometry = new PLYLoader().parse(new Uint8Array(readFileSync(path)).buffer);
  return (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
}

describe('PLY, as other programs read it', () => {
  const sources = [
    colouredObj,
    () => casePath('float-colours.ply'),
    () => casePath('faults/two-textures.glb'),
  ];
  const convertAll = async () => {
    const files = [];
    for (const source of sources)
      for (const text of [false, true]) files.push(await converted(source(), 'out.ply', text));
    return files;
  };

  it('has its points, colours and UVs in three.js', async () => {
    const { Color, SRGBColorSpace } = await import('three');
    for (const { path, before } of await convertAll()) {
      const { position, color, uv } = await plyInThree(path);
      assertClose(position.array, trianglesOf(before).flat(2), 1e-7);
      if (before.textures.length > 0) assertClose(uv.array, atCorners(before, 'uv'), 1e-6);
      else {
        const [red, green, blue] = atCorners(before, 'color');
        const linear = new Color().setRGB(red, green, blue, SRGBColorSpace).toArray();
        assertClose([color.getX(0), color.getY(0), color.getZ(0)], linear, 0.01);
      }
    }
  });

  it("has its points, colours and each face's texture in MeshLab, as OBJ does", async function () {
    const files = [...(await convertAll()), await converted(casePath('faults/two-textures.glb'), 'out.obj')];
    const quads = [
      await converted(texturedQuads('a'), 'out.ply'),
      await converted(texturedQuads('b'), 'out.ply'),
    ];
    const found = judge(this, 'meshlab_reads.py', ...[...files, ...quads].map(({ path }) => path));
    for (const { points, uvs } of found.slice(files.length)) {
      // Each quad has the whole texture.
      assert.equal(points.length, 4);
      const wanted = points.flatMap((face) =>
        face.flatMap(([x, y]) => [x - Math.min(...face.map(([at]) => at)), y]),
      );
      assert.deepEqual(uvs.flat(2), wanted);
    }
    assert.deepEqual(
      quads.map(({ warnings }) => /faces were cut/.test(warnings.join())),
      [false, true],
    );
    files.forEach(({ before }, index) => {
      const { points, colours, uvs, shown } = found[index];
      assertClose(points.flat(2), trianglesOf(before).flat(2), 1e-7);
      if (before.textures.length === 0)
        return assertClose(colours.flat(2), atCorners(before, 'color'), 0.002);
      assertClose(uvs.flat(), atCorners(before, 'uv'), 1e-6);
      // Each of the two images is of one colour.
      const images = [...before.faceMaterials].map(
        (material) => before.textures[before.materials[material].colorTexture],
      );
      const wanted = images.map(({ bytes }) => [...PNG.sync.read(Buffer.from(bytes)).data.subarray(0, 4)]);
      assert.equal(new Set(wanted.map(String)).size, 2);
      assertClose(
        shown.flat().map((value) => 255 * value),
        wanted.flat(),
        1,
      );
    });
  });

  it('has doubles only where floats would move it or give it a defect', async () => {
    for (const [shape, type] of [
      [tenths, 'float'],
      [moved(tenths, (point) => add(point, [4e6, 0, 0])), 'double'],
      [merge(cube(), cube([1 + 1e-9, 0, 0])), 'double'],
    ] as const) {
      const { path, before } = await converted(objFile(objText(shape)), 'out.ply');
      assert.match(readFileSync(path, 'latin1'), new RegExp(`property ${type} x`));
      assertClose((await open(path)).positions, before.positions, type === 'float' ? 1e-8 : 0);
    }
  });
});

describe('MTL, as other programs read it', () => {
  async function library(texture: Partial<TextureData>, uvScale = 1) {
    const folder = folderWith();
    await save(
      {
        positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]),
        corners: new Uint32Array([0, 1, 2]),
        attributes: [
          { name: 'uv', domain: 'vertex', width: 2, values: new Float32Array([0, 0, uvScale, 0, 0, 1]) },
        ],
        textures: [
          {
            name: 'leaf',
            mimeType: 'image/png',
            bytes: png(),
            wrapU: 'clamp',
            wrapV: 'clamp',
            nearest: false,
            ...texture,
          },
        ],
        materials: [plainMaterial('leaf', { colorTexture: 0, alphaMode: 'mask' })],
        faceMaterials: new Uint32Array([0]),
      },
      join(folder, 'a.obj'),
    );
    return { text: readFileSync(join(folder, 'a.mtl'), 'utf8'), back: await open(join(folder, 'a.obj')) };
  }

  it('takes opacity from the alpha channel', async () => {
    const { text, back } = await library({}, 2);
    assert.match(text, /^map_d -imfchan m -clamp on a_texture.png$/m);
    assert.deepEqual([back.materials[0].alphaMode, back.textures[0].wrapU], ['mask', 'clamp']);
  });

  it('has no option that it does not need, so that three.js finds the image', async () => {
    const { MTLLoader } = await import('three/examples/jsm/loaders/MTLLoader.js');
    const { Texture } = await import('three');
    const { text } = await library({
      bytes: PNG.sync.write(new PNG({ width: 1, height: 1 }), { colorType: 2 }),
    });
    const [materials, asked] = [new MTLLoader().parse(text, ''), []];
    materials.loadTexture = (url) => (asked.push(url), new Texture());
    materials.preload();
    assert.deepEqual(asked, ['a_texture.png']);
  });
});
