import assert from 'node:assert/strict';
import { join } from 'node:path';

import { zipSync } from 'fflate';

import { casePath } from '../../support/files';
import { assertClose } from '../../support/vectors';
import { assertRefused, atCorners, folderWith, open, png, read } from '../support';
import { caseText, figuresOfParts, materialNamed, paintOf } from './support';

const usda = (body: string) => `#usda 1.0\n${body}\n`;
const TRIANGLE = `point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
  uniform token subdivisionScheme = "none"`;

describe('reading USD', () => {
  for (const name of ['strength.usda', 'strength.usdc']) {
    it(`lets the same opinions win in ${name} as OpenUSD does`, async () => {
      const sizes = figuresOfParts(await open(casePath(`usd/${name}`))).map(({ name, max }) => [
        name,
        2 * max[0],
      ]);
      assert.deepEqual(Object.fromEntries(sizes), JSON.parse(caseText('usd/strength.json')));
    });
  }

  for (const name of ['scene.usda', 'scene.usdz']) {
    it(`binds the materials of ${name}, and names what it leaves out`, async () => {
      const mesh = await open(casePath(`usd/${name}`));
      assert.deepEqual(paintOf(mesh, 'pivoted'), ['grey', 'grey', 'green', 'green', 'green']);
      assert.deepEqual([...new Set(paintOf(mesh, 'tall'))], ['painted']);
      assertClose(materialNamed(mesh, 'grey').color, [0.5, 0.5, 0.5, 1], 1e-5);
      assert.deepEqual(
        mesh.textures.map(({ name, wrapU, wrapV }) => [name, wrapU, wrapV]),
        [['paint.png', 'clamp', 'repeat']],
      );
      assert.deepEqual(mesh.warnings, [
        'Left out: other variants, animations, hidden meshes, guides and proxies, curves and NURBS.',
      ]);
    });
  }

  it('makes closed shapes from sizes, along their axes', async () => {
    const shapes = ['Sphere', 'Cylinder', 'Cone', 'Capsule'].map(
      (type) =>
        `def ${type} "${type}" { double radius = 1; double height = 6; uniform token axis = "${type === 'Cone' ? 'Y' : 'X'}" }`,
    );
    const parts = figuresOfParts(await read('a.usda', usda(shapes.join('\n'))));
    assertClose(
      parts.map(({ volume }) => volume / Math.PI),
      [4 / 3, 6, 2, 6 + 4 / 3],
      0.03,
    );
    assertClose(
      parts.flatMap(({ max }) => max),
      [1, 1, 1, 3, 1, 1, 1, 3, 1, 4, 1, 1],
      1e-9,
    );
  });

  it('leaves out the faces that are marked as holes', async () => {
    const two = TRIANGLE.replace('[3]', '[3, 3]').replace('[0, 1, 2]', '[0, 1, 2, 2, 1, 0]');
    const colours = 'color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 1)] (interpolation = "uniform")';
    const mesh = await read('a.usda', usda(`def Mesh "a" { ${two}\n int[] holeIndices = [0]\n ${colours} }`));
    assert.deepEqual(
      [[...mesh.corners], atCorners(mesh, 'color').slice(0, 4)],
      [
        [2, 1, 0],
        [0, 0, 1, 1],
      ],
    );
  });

  it('gives each copy of a mesh the colour of its nearest ancestor that has one', async () => {
    const group = (name: string, colour: string, body: string) =>
      `def Xform "${name}" { color3f[] primvars:displayColor = [(${colour})]\n ${body} }`;
    const copy = 'def "copy" (references = </shape>) {}';
    const scene = `class Mesh "shape" { ${TRIANGLE} }\n${group('red', '1, 0, 0', `def "deep" { ${copy} } ${group('blue', '0, 0, 1', copy)}`)}`;
    const colours = atCorners(await read('a.usda', usda(scene)), 'color');
    assert.deepEqual(
      [colours.slice(0, 4), colours.slice(-4)],
      [
        [1, 0, 0, 1],
        [0, 0, 1, 1],
      ],
    );
  });

  for (const [things, scene] of Object.entries({
    'relocations of prims': '(relocates = { </a/b>: </a/c> })\ndef Cube "a" {}',
    'materials that are bound to collections':
      'def Cube "a" { rel material:binding:collection:all = [</a.collection:all>, </look>] }',
    'colours of single instances': `def PointInstancer "a" {
      rel prototypes = <b>; int[] protoIndices = [0, 0]; point3f[] positions = [(0, 0, 0), (3, 0, 0)]
      color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 1)] (interpolation = "vertex")
      def Cube "b" {}
    }`,
  }))
    it(`says that it leaves out ${things}`, async () =>
      assert.deepEqual((await read('a.usda', usda(scene))).warnings, [`Left out: ${things}.`]));

  it('reads points as a cloud', async () => {
    const cloud = (name: string) =>
      `def Points "${name}" { point3f[] points = [(1, 2, 3)]; color3f[] primvars:displayColor = [(1, 0, 0)] }`;
    const { positions, attributes } = await read('a.usda', usda(cloud('a') + cloud('b')));
    assert.deepEqual(
      [[...positions], [...attributes[0].values]],
      [
        [1, 2, 3, 1, 2, 3],
        [1, 0, 0, 1, 1, 0, 0, 1],
      ],
    );
  });

  it("follows a texture through the material's inputs, to its own set of UVs and their transform", async () => {
    const scene = usda(`def Mesh "a" {
      ${TRIANGLE}
      texCoord2f[] primvars:st = [(9, 9)]
      texCoord2f[] primvars:other = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex")
      rel material:binding = <look>
      def Material "look" {
        asset inputs:image = @a.png@ (colorSpace = "sRGB")
        token outputs:surface.connect = <surface.outputs:surface>
        def Shader "surface" { token info:id = "UsdPreviewSurface"; color3f inputs:diffuseColor.connect = <../map.outputs:rgb> }
        def Shader "map" { asset inputs:file.connect = </a/look.inputs:image>; float2 inputs:st.connect = <../move.outputs:result> }
        def Shader "move" {
          token info:id = "UsdTransform2d"
          float2 inputs:in.connect = <../uv.outputs:result>
          float2 inputs:scale = (2, 3); float inputs:rotation = 90; float2 inputs:translation = (10, 20)
        }
        def Shader "uv" { string inputs:varname = "other" }
      }
    }`);
    const mesh = await read('a.usda', `\ufeff${scene.replaceAll('\n', '\r\n')}`, { 'a.png': png() });
    assert.deepEqual([mesh.textures.length, ...atCorners(mesh, 'uv')], [1, 10, 20, 10, 22, 7, 20]);
  });

  const referring = usda('def Cube "own" {}\ndef "other" (references = @../other.usda@</a>) {}');
  const other = usda('def Cube "a" {}');

  it('takes no layer from outside the allowed folders', async () => {
    const folder = folderWith({ 'in/a.usda': referring, 'other.usda': other });
    const path = join(folder, 'in/a.usda');
    assert.deepEqual((await open(path)).parts, ['own', 'other']);
    const { parts, warnings } = await open(path, { sideFileRoots: [join(folder, 'in')] });
    assert.deepEqual(parts, ['own']);
    assert.match(warnings.join(), /^Part of the scene is missing: "..\/other.usda" .*outside/);
  });

  it('takes no layer from outside an archive', async () => {
    const folder = folderWith({
      'in/a.usdz': zipSync({ 'a.usda': Buffer.from(referring) }),
      'other.usda': other,
    });
    assert.match(
      (await open(join(folder, 'in/a.usdz'))).warnings.join(),
      /"..\/other.usda" is not in the archive/,
    );
  });

  it('reads on past a reference to itself', async () => {
    const { parts, warnings } = await read('a.usda', usda('def Cube "a" { def "b" (references = </a>) {} }'));
    assert.deepEqual([parts, warnings], [['a'], ['Part of the scene is missing: "</a>" refers to itself.']]);
  });

  const FAULTS: [string, RegExp][] = [
    ['def "a" (references = @gone.usd@) {}', /^holds no mesh of its own, and "gone.usd" was not found/],
    ['def Camera "a" {}', /^holds no mesh, only cameras/],
    ['def Mesh "a" {\n int[] b = = }', /^line 3: "=" stands where a value should/],
    [`def Mesh "a" { ${TRIANGLE.replace('1, 2]', '1, 7]')} }`, /^"\/a": a face refers to vertex 7/],
    [`def Mesh "a" { ${TRIANGLE.replace('[3]', '[4]')} }`, /^"\/a": its faces have 4 corners/],
    [`def Mesh "a" { ${TRIANGLE.replace('(1,', '(one,')} }`, /line 2: "one" is not a number/],
  ];
  for (const [body, message] of FAULTS)
    it(`refuses with ${message.source}`, () => assertRefused(read('a.usda', usda(body)), message));
});
