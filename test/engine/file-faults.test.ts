// Files that are held, abandoned or out of reach.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import promises from 'node:fs/promises';
import { basename, join } from 'node:path';
import { mock } from 'node:test';
import { temporaryPathIn } from '../../extension/engine/files/abandoned';
import { replaceFile } from '../../extension/engine/files/replace-file';
import { findMeshFiles } from '../../extension/engine/mesh-files';
import { locate } from '../../extension/engine/steps';
import { fileToRead } from '../../extension/tools/roots';
import { assertRefused, folderWith, open } from '../io/support';
import { needsLinks, onWindows } from '../support/platform';

const OBJ = 'mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const MTL = 'newmtl red\nKd 1 0 0\n';

const writeNew = (file: string) => replaceFile(file, (temporary) => promises.writeFile(temporary, 'new'));
const failing = (code: string, words: string) => async () => {
  throw Object.assign(new Error(`${code}: ${words}, call 'path'`), { code, syscall: 'call' });
};

describe('a file that another program holds', () => {
  afterEach(() => mock.restoreAll());

  for (const [call, code] of [
    ['rename', 'EPERM'],
    ['rename', 'EACCES'],
    ['open', 'EBUSY'],
  ] as const) {
    it(`is replaced once ${call} stops failing with ${code}`, async () => {
      const folder = folderWith({ 'a.stl': 'old' });
      mock.method(promises, call, failing(code, 'held'), { times: 2 });
      await writeNew(join(folder, 'a.stl'));
      assert.deepEqual(
        [readdirSync(folder), readFileSync(join(folder, 'a.stl'), 'utf8')],
        [['a.stl'], 'new'],
      );
    });
  }

  it('is not waited for after any other failure, which leaves no temporary file though that is held', async () => {
    const folder = folderWith();
    mock.method(promises, 'rename', failing('ENOSPC', 'no space left'), { times: 1 });
    mock.method(promises, 'rm', failing('EBUSY', 'held'), { times: 1 });
    await assertRefused(writeNew(join(folder, 'a.stl')), /^cannot be written: no space left$/);
    assert.deepEqual(readdirSync(folder), []);
  });

  it('is refused if it stays open on Windows, and replaced if it is closed', async function () {
    if (!onWindows) this.skip();
    const folder = folderWith({ 'a.stl': 'old' });
    const file = join(folder, 'a.stl');
    const handle = await promises.open(file, 'r');
    await assertRefused(writeNew(file), /If another program has it open, close it there/);
    assert.deepEqual([readdirSync(folder), readFileSync(file, 'utf8')], [['a.stl'], 'old']);

    const { rename } = promises;
    const closeOnFailure = (from: string, to: string) => rename(from, to).finally(() => handle.close());
    const renames = mock.method(promises, 'rename', closeOnFailure);
    await writeNew(file);
    assert.deepEqual([readFileSync(file, 'utf8'), renames.mock.callCount() > 1], ['new', true]);
  });
});

describe('temporary files', () => {
  it('go at the next write if their maker ran here and has ended, and stay otherwise', async () => {
    const living = basename(await temporaryPathIn(folderWith()));
    const ended = living.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ['--version']).pid}-`);
    const kept = [
      living,
      ended.replace(/-\w{12}-/, '-0123456789ab-'), // another machine's
      `${ended}.bak`,
      '.meshlens-notes.tmp',
    ];
    const folder = folderWith(Object.fromEntries([ended, ...kept].map((name) => [name, 'half'])));
    await writeNew(join(folder, 'a.stl'));
    assert.deepEqual(readdirSync(folder).sort(), [...kept, 'a.stl'].sort());
  });
});

describe('a file that is there', () => {
  afterEach(() => mock.restoreAll());
  const breakRealpath = () => mock.method(promises, 'realpath', failing('EISDIR', 'illegal operation'));

  it('is found on a drive that cannot tell real paths, as a RAM disk on Windows', async () => {
    const folder = folderWith({ 'a.obj': OBJ, 'paint.mtl': MTL });
    const file = join(folder, 'a.obj');
    breakRealpath();
    const { materials, warnings } = await open(file, { sideFileRoots: [folder] });
    assert.deepEqual([materials[0].color, warnings], [[1, 0, 0, 1], []]);
    assert.deepEqual(await findMeshFiles([folder]), [file]);
    assert.equal(await locate('a.obj', { folder, sideFileRoots: [folder] }), file);
  });

  it('is still known by where its link leads on such a drive', async function () {
    needsLinks(this);
    const top = folderWith({ 'in/a.obj': OBJ, 'out/paint.mtl': MTL });
    const inside = join(top, 'in');
    symlinkSync(join(top, 'out/paint.mtl'), join(inside, 'paint.mtl'));
    breakRealpath();
    assert.match((await open(join(inside, 'a.obj'), { sideFileRoots: [inside] })).warnings.join(), /outside/);
    await assert.rejects(fileToRead([inside], 'paint.mtl'), /outside/);
  });

  it('is not called missing when it cannot be reached', async function () {
    needsLinks(this);
    const folder = folderWith({ 'a.obj': OBJ });
    symlinkSync('paint.mtl', join(folder, 'paint.mtl'));
    const cause = /cannot be read: too many symbolic links/;
    assert.match((await open(join(folder, 'a.obj'))).warnings.join(), cause);
    await assertRefused(fileToRead([folder], 'paint.mtl'), cause);
  });

  it('is not called missing when its name, or a folder of it, is in Latin-1', async function () {
    if (process.platform !== 'linux') this.skip(); // Elsewhere a name is always Unicode.
    const folder = folderWith({ 'a.obj': OBJ.replace('paint', 'tête') });
    const latin1 = (name: string) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]);
    mkdirSync(latin1('pièces'));
    for (const name of ['café.glb', 'café.obj', 'pièces/b.obj', 'tête.mtl']) writeFileSync(latin1(name), OBJ);
    const cause = /is not UTF-8 \(perhaps Latin-1\)\. Rename it/;
    const [sound, ...others] = await findMeshFiles([folder]);
    assert.equal(others.length, 3);
    for (const file of [...others, join(others[2], 'b.obj')]) await assertRefused(open(file), cause);
    assert.match((await open(sound)).warnings.join(), cause);
    await assertRefused(open(join(folder, 'thé.obj')), /^no such file/);
  });
});
