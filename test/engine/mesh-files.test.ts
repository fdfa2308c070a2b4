import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { findMeshFiles } from '../../extension/engine/mesh-files';
import { scratchFolder } from '../support/files';
import { canLink } from '../support/platform';

describe('finding mesh files', () => {
  const root = scratchFolder();
  const find = async (...paths: string[]) =>
    (await findMeshFiles(paths.map((path) => join(root, path)))).map((file) =>
      relative(root, file).replaceAll(sep, '/'),
    );

  before(() => {
    for (const file of [
      's_10.ply',
      's_2.ply',
      'notes.txt',
      'a.obj/B.STL',
      '.git/c.obj',
      'node_modules/d.obj',
    ]) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), '');
    }
    if (!canLink()) return;
    symlinkSync(root, join(root, 'a.obj/loop'));
    symlinkSync('gone', join(root, 'broken.glb'));
  });

  it('lists meshes in natural order, past loops, hidden folders and packages', async () => {
    assert.deepEqual(await find('.'), [
      'a.obj/B.STL',
      ...(canLink() ? ['broken.glb'] : []),
      's_2.ply',
      's_10.ply',
    ]);
  });

  it('keeps what is named, whatever it is, once', async () => {
    assert.deepEqual(await find('notes.txt', 'missing', '.git', '.git/c.obj'), [
      'notes.txt',
      'missing',
      '.git/c.obj',
    ]);
  });
});
