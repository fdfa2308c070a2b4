import assert from 'node:assert/strict';
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

import { replaceFile } from '../../extension/engine/files/replace-file';
import { canLink, needsPosix } from '../support/platform';
import { assertClose } from '../support/vectors';
import { atCorners, folderWith, open, png, read, save } from './support';

const obj = (library = 'a.mtl', material = 'paint') =>
  `mtllib ${library}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 1\nusemtl ${material}\nf 1/1 2/1 3/1\n`;
const textured = (map: string) => `newmtl paint\nmap_Kd ${map}\n`;

describe('material libraries', () => {
  it('give colours, opacity, glow and roughness', async () => {
    const library = 'newmtl Material #25\nKd 0.5 0.25 1 # blue\nTr 0.25\nKe 0.5\nNs 250\n';
    const [{ color, emissive, roughness, alphaMode }] = (
      await read('a.obj', obj('a.mtl', 'Material #25'), { 'a.mtl': library })
    ).materials;
    assert.deepEqual(
      [color, emissive, roughness, alphaMode],
      [[0.5, 0.25, 1, 0.75], [0.5, 0.5, 0.5], 0.5, 'blend'],
    );
  });

  it('neither blacken a texture nor hide a surface', async () => {
    const mesh = await read('a.obj', obj(), {
      'a.mtl': `${textured('t.png')}Kd 0 0 0\nTr 1\n`,
      't.png': png(),
    });
    assert.deepEqual(mesh.materials[0].color, [1, 1, 1, 1]);
  });

  it("apply a map's options", async () => {
    const mesh = await read('a.obj', obj(), {
      'a.mtl': textured('-s 2 3 1 -o 0.25 -clamp on 2 wood.png'),
      '2 wood.png': png(),
    });
    assertClose(atCorners(mesh, 'uv').slice(0, 2), [1.25, 3], 0);
    assert.deepEqual([mesh.textures[0].wrapU, mesh.warnings], ['clamp', []]);
  });

  it('give their one texture to a mesh that names no material', async () => {
    const unnamed = (library: string) =>
      read('a.obj', obj().replace('usemtl', '#'), { 'a.mtl': library, 't.png': png() });
    const mesh = await unnamed(textured('t.png'));
    assert.deepEqual([[...mesh.faceMaterials], mesh.materials[0].colorTexture], [[0], 0]);
    assert.deepEqual((await unnamed(`${textured('t.png')}newmtl other\n`)).materials, []);
  });

  it('may have zeros after a name, as may the mesh', async () => {
    const mesh = await read('a.obj', obj('a.mtl\0', 'paint\0\0'), { 'a.mtl': 'newmtl paint\0\nKd 1 0 0\n' });
    assert.deepEqual([mesh.materials[0].color, mesh.warnings], [[1, 0, 0, 1], []]);
  });

  it('are found by a name with spaces, in a list, and after a renaming', async () => {
    for (const [statement, file] of [
      ['my paint.mtl', 'my paint.mtl'],
      ['x.mtl y.mtl', 'y.mtl'],
      ['old.mtl', 'a.mtl'],
    ]) {
      const mesh = await read('a.obj', obj(statement), { [file]: 'newmtl paint\nKd 1 0 0\n' });
      assert.deepEqual(mesh.materials[0].color, [1, 0, 0, 1], statement);
    }
  });
});

describe('a texture file', () => {
  for (const [reference, file] of [
    ['maps\\Wood.PNG', 'Maps/wood.png'],
    ['C:\\Users\\me\\wood.png', 'wood.png'],
    ['t\u00eate.png', 'te\u0302te.png'],
    ['/home/nobody/wood.png', 'textures/wood.png'],
  ]) {
    it(`named ${reference} is found at ${file}`, async () => {
      const { textures } = await read('a.obj', obj(), { 'a.mtl': textured(reference), [file]: png(7) });
      assert.deepEqual([textures[0].bytes, textures[0].mimeType], [png(7), 'image/png']);
    });
  }

  for (const [reference, warning] of [
    ['gone.png', /"gone.png" was not found/],
    ['https://textures.invalid/wood.png', /not a local path/],
    ['\\\\server.invalid\\share\\wood.png', /not a local path/],
    ['notes.txt', /not an image/],
    ['pointer.png', /Git LFS/],
  ] as const) {
    it(`named ${reference} is a warning beside the mesh`, async () => {
      const files = {
        'a.mtl': textured(reference),
        'wood.png': png(),
        'notes.txt': 'private',
        'pointer.png': 'version https://git-lfs',
      };
      const { corners, textures, warnings } = await read('a.obj', obj(), files);
      assert.deepEqual([corners.length, textures, warnings.length], [3, [], 1]);
      assert.match(warnings[0], warning);
    });
  }

  it('outside the allowed folders is not read, by whatever path or link', async () => {
    const top = folderWith({ 'mesh/a.obj': obj(), 'mesh-2/wood.png': png() });
    if (canLink()) symlinkSync(join(top, 'mesh-2/wood.png'), join(top, 'mesh/link.png'));
    for (const reference of [
      '../mesh-2/wood.png',
      join(top, 'mesh-2/wood.png'),
      ...(canLink() ? ['link.png'] : []),
    ]) {
      writeFileSync(join(top, 'mesh/a.mtl'), textured(reference));
      const within = (...roots: string[]) => open(join(top, 'mesh/a.obj'), { sideFileRoots: roots });
      const confined = await within(join(top, 'mesh'));
      assert.equal(confined.textures.length, 0);
      assert.match(confined.warnings.join(), /outside/);
      assert.equal((await within(join(top, 'mesh'), top)).textures.length, 1);
    }
  });
});

describe('saving', () => {
  const load = () => read('a.obj', obj(), { 'a.mtl': textured('t.png'), 't.png': png(7) });

  it('leaves other files of the same names alone, and shares equal ones', async () => {
    const folder = folderWith({ 'out.mtl': 'mine', 'out_texture.png': png(1) });
    const mesh = await load();
    for (let round = 0; round < 2; round++) {
      const { warnings } = await save(mesh, join(folder, 'out.obj'));
      assert.match(warnings.join(), /Left "out.mtl" as it was/);
      assert.deepEqual(readdirSync(folder).sort(), [
        'out-2.mtl',
        'out.mtl',
        'out.obj',
        'out_texture-2.png',
        'out_texture.png',
      ]);
    }
    assert.equal(readFileSync(join(folder, 'out.mtl'), 'utf8'), 'mine');
    assert.deepEqual((await open(join(folder, 'out.obj'))).textures[0].bytes, png(7));
  });

  it('leaves nothing behind when it fails', async () => {
    const folder = folderWith({ 'taken.obj/file': '' });
    await assert.rejects(save(await load(), join(folder, 'taken.obj')), /it is a folder/);
    await assert.rejects(save(await load(), join(folder, 'out.fbx')), /must end in one of/);
    for (const name of ['out.stl', 'out.glb', 'out.3mf']) {
      await assert.rejects(save(await load(), join(folder, 'none', name)), {
        kind: 'input',
        message: /^cannot be written: no such file or directory$/i,
      });
    }
    assert.deepEqual(readdirSync(folder), ['taken.obj']);
  });

  it('keeps the old file until the new one is whole, and then its link and permissions', async function () {
    needsPosix(this);
    const folder = folderWith({ real: 'old' });
    const [real, link] = [join(folder, 'real'), join(folder, 'link')];
    chmodSync(real, 0o600);
    symlinkSync(real, link);
    const failing = async (temporary: string) => {
      writeFileSync(temporary, 'half');
      throw new Error('interrupted');
    };
    await assert.rejects(replaceFile(link, failing), /interrupted/);
    assert.deepEqual([readFileSync(real, 'utf8'), readdirSync(folder).length], ['old', 2]);
    const { mode } = statSync(link);
    chmodSync(link, 0o444);
    await assert.rejects(replaceFile(link, failing), /read-only/);
    chmodSync(link, mode);
    await replaceFile(link, async (temporary) => writeFileSync(temporary, 'new'));
    assert.deepEqual(
      [readFileSync(real, 'utf8'), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()],
      ['new', 0o600, true],
    );
  });
});
