import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { describeAgreement, describeOnBackends } from '../support/engine';
import { cube, keepFaces, merge, moved, quadCube, reversed, sphere, torus } from '../support/shapes';
import { add, assertClose, scale } from '../support/vectors';

const BARE = { size: '100', legend: false, background: 'transparent', orthographic: true } as const;

function read({ png }) {
  const { width, height, data } = PNG.sync.read(Buffer.from(png));
  const pixels = Array.from({ length: width * height }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
  return {
    pixels,
    /** At fractions of the width and the height. */
    at: (x: number, y: number) => pixels[Math.floor(y * height) * width + Math.floor(x * width)],
    covered: pixels.reduce((sum, [, , , alpha]) => sum + alpha / 255, 0) / pixels.length,
    count: (color: number[]) =>
      pixels.filter((pixel) => color.every((level, k) => Math.abs(pixel[k] - level) < 12)).length,
  };
}

const strongest = (pixel: number[]) => 'rgb'[pixel.indexOf(Math.max(...pixel.slice(0, 3)))];

describeOnBackends('render', ({ run, load }) => {
  const drawMesh = async (mesh, options = {}) => read(await run('render', { mesh, ...BARE, ...options }));
  const draw = async (shape, options = {}) => drawMesh(await load(shape), options);
  const fromData = async (data) => (await run('fromData', { data })).mesh.id;

  it('covers exactly the area of a silhouette, with shades along its edge', async () => {
    // A diamond that is 92% of the picture across.
    for (const size of ['100', '240']) {
      const { covered, pixels } = await draw(
        moved(cube(), ([x, y, z]) => [x - y, x + y, z]),
        { from: 'front', size },
      );
      assertClose(covered, 0.92 ** 2 / 2, 0.002);
      assert.ok(pixels.filter(([, , , alpha]) => alpha > 0 && alpha < 255).length > 1.5 * Number(size));
    }
    // A ball's outline in a field of 30°, which spans 1.4 radii of the focus.
    const focus = { centre: [0, 0, 0], radius: 1 };
    const distance = 1.4 / Math.tan(Math.PI / 12);
    const radius = 1 / Math.sqrt(distance ** 2 - 1) / Math.tan(Math.PI / 12) / 2;
    assertClose(
      (await draw(sphere(5), { orthographic: false, focus })).covered,
      Math.PI * radius ** 2,
      0.002,
    );
  });

  it('looks from the side that is named, for any up axis', async () => {
    const mesh = await load(cube());
    for (const [options, normal] of [
      [{ from: 'front' }, [0, 0, 1]],
      [{ from: 'front', up: 'z' }, [0, -1, 0]],
      [{ from: 'Left', up: 'z' }, [-1, 0, 0]],
      [{ from: 'top', up: 'x' }, [1, 0, 0]],
      [{ from: '-y' }, [0, -1, 0]],
      [{ from: '0, 0, -2', up: 'z' }, [0, 0, -1]],
    ]) {
      const picture = await run('render', { mesh, ...BARE, size: '32', view: 'normals', ...options });
      assert.deepEqual(picture.from, normal);
      assertClose(
        read(picture).at(0.5, 0.5).slice(0, 3),
        normal.map((n) => 127.5 * (1 + n)),
        30,
      );
    }
  });

  it('puts a texture the right way up, and sees through what is cut out', async () => {
    const image = new PNG({ width: 2, height: 2 });
    image.data.set([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0]);
    const material = {
      name: 'a',
      color: [1, 1, 1, 1],
      metallic: 0,
      roughness: 1,
      emissive: [0, 0, 0],
      doubleSided: true,
    };
    const withTexture = (bytes) =>
      fromData({
        positions: new Float32Array([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]),
        corners: new Uint32Array([0, 1, 2, 0, 2, 3]),
        attributes: [
          { name: 'uv', domain: 'vertex', width: 2, values: new Float32Array([0, 0, 1, 0, 1, 1, 0, 1]) },
        ],
        materials: [{ ...material, unlit: true, alphaMode: 'mask', alphaCutoff: 0.5, colorTexture: 0 }],
        faceMaterials: new Uint32Array(2),
        textures: [
          { name: 'tiles', mimeType: 'image/png', bytes, wrapU: 'clamp', wrapV: 'clamp', nearest: true },
        ],
      });
    const { at } = await drawMesh(await withTexture(Uint8Array.from(PNG.sync.write(image))), {
      from: 'front',
    });
    assert.deepEqual(
      [at(0.3, 0.3), at(0.7, 0.3), at(0.3, 0.7), at(0.7, 0.7)],
      [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [0, 0, 0, 0],
      ],
    );
    const { warnings } = await run('render', { mesh: await withTexture(new Uint8Array(40)), ...BARE });
    assert.match(warnings.join(), /The texture tiles is not shown/);
  });

  it('draws a cloud in its colours, the nearer point in front', async () => {
    const mesh = await fromData({
      positions: new Float32Array([0, 0, 1, 0, 0, -1, 1, 1, 0, -1, -1, 0]),
      corners: new Uint32Array(),
      attributes: [
        {
          name: 'color',
          domain: 'vertex',
          width: 4,
          values: new Float32Array([1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1]),
        },
      ],
    });
    const [front, back] = [await drawMesh(mesh, { from: 'front' }), await drawMesh(mesh, { from: 'back' })];
    assert.deepEqual([front.at(0.5, 0.5), front.at(0.96, 0.04), back.at(0.5, 0.5)].map(strongest), [
      'r',
      'b',
      'g',
    ]);
    await assert.rejects(drawMesh(mesh, { view: 'thickness' }), /is a point cloud, with no faces to measure/);
  });

  it("marks a hole's rim, faintly where it is hidden, and names it", async () => {
    const mesh = await load(keepFaces(quadCube(), (_, face) => face !== 1));
    const options = { view: 'findings', size: '240', orthographic: false };
    const [front, back] = [
      await drawMesh(mesh, { ...options, from: 'front' }),
      await drawMesh(mesh, { ...options, from: 'back' }),
    ];
    const isPink = ([red, green]) => red > green + 30;
    assert.ok(front.count([245, 40, 60]) > 500);
    assert.equal(back.count([245, 40, 60]), 0);
    assert.ok(back.pixels.filter(isPink).length > 500);
    assert.match(
      (await run('render', { mesh, ...BARE, view: 'findings' })).legend,
      /^1 hole \(#f5283c\), back of a face/,
    );
  });

  it('shows a thin spot within a large face', async () => {
    const cavity = moved(reversed(cube()), ([x, y, z]) => [6 + 2 * x, 6 + 2 * y, 8.5 + z]);
    const { pixels, at } = await draw(merge(cube([0, 0, 0], 10), cavity), {
      view: 'thickness',
      minWall: 1,
      from: 'front',
    });
    const isWarm = ([red, , blue]) => red > blue + 50;
    assert.ok(isWarm(at(0.68, 0.32)));
    assertClose(pixels.filter(isWarm).length, 18.4 ** 2, 30);
  });

  it('colours a section by what encloses it', async () => {
    const mesh = await load(merge(cube([0, 0, 0], 2), cube([1, 1, 0.5], 2)));
    const { at } = await drawMesh(mesh, { view: 'section', plane: 'z=1', from: 'front' });
    assert.deepEqual(
      [at(0.2, 0.8), at(0.5, 0.5)],
      [
        [43, 131, 224, 255],
        [238, 122, 22, 255],
      ],
    );
    assert.ok(at(0.2, 0.2)[3] < 40);
    await assert.rejects(
      drawMesh(mesh, { view: 'section', plane: 'x=4' }),
      /misses it: its x runs from 0 to 3/,
    );
    await assert.rejects(drawMesh(mesh, { view: 'section', from: 'left' }), /edge on/);
    await assert.rejects(drawMesh(mesh, { plane: 'x=1' }), /only for the section view/);
  });

  it('draws the same at any scale and place, and in chunks', async () => {
    const ring = torus(24, 12);
    const usual = (await draw(ring, { orthographic: false })).pixels.flat();
    for (const move of [(point) => scale(point, 1e-12), (point) => add(point, [4e6, 5e6, 0])]) {
      const other = (await draw(moved(ring, move), { orthographic: false })).pixels.flat();
      assert.ok(other.filter((level, i) => Math.abs(level - usual[i]) > 2).length < 40);
    }
    const inChunks = await run(
      'render',
      { mesh: await load(ring), ...BARE, orthographic: false },
      { memoryLimit: 2 ** 20 },
    );
    assert.deepEqual(read(inChunks).pixels.flat(), usual);
  });

  it('draws a mesh that has no size, and refuses a size or a side that makes no sense', async () => {
    const mesh = await load(moved(cube(), () => [1, 1, 1]));
    for (const view of ['shaded', 'findings', 'thickness', 'section'])
      await run('render', { mesh, view, size: '200' });
    for (const size of ['0', '5000x10', 'big'])
      await assert.rejects(drawMesh(mesh, { size }), /must be a size/);
    for (const from of ['0,0,0', 'front-back', '1,,2', 'up'])
      await assert.rejects(drawMesh(mesh, { from }), /must be a side/);
  });
});

describeAgreement('render', (cpu, cuda) => {
  it('gives the same picture, but for rounding', async () => {
    const shape = merge(
      keepFaces(sphere(4), (corners) => corners[0][2] < 0.9),
      torus(48, 16),
    );
    for (const view of ['shaded', 'normals', 'findings', 'thickness', 'section'] as const) {
      const pictures = [];
      for (const { run, load } of [cpu, cuda])
        pictures.push(
          read(await run('render', { mesh: await load(shape), view, size: '300' })).pixels.flat(),
        );
      assert.ok(pictures[0].filter((level, i) => Math.abs(level - pictures[1][i]) > 2).length < 300, view);
    }
  });
});
