import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { trailOf } from '../../extension/editor/follower';
import { locate, locateCommitted } from '../../extension/editor/revision';
import { findGit } from '../../extension/engine/git';
import { which } from '../../scripts/lib/shell';
import { engine } from '../support/engine';
import { casePath, scratchFolder } from '../support/files';
import { repositoryAt } from '../support/repository';
import { cube, objText } from '../support/shapes';

const box = (side: number) => objText(cube([0, 0, 0], side));

/** Without a ref, as Compare with HEAD does. */
async function read(file: string, ref?: string, git = 'git') {
  const { path, revision, describe } = await (ref === undefined
    ? locateCommitted(file, { git })
    : locate(file, ref, { git }));
  const opened = await engine.run('open', { path, revision });
  const version = await describe(opened.sources.map((source) => source.path));
  return {
    ...opened,
    path,
    version,
    side: opened.mesh.bounds.max[0],
    trail: trailOf(opened.sources, revision),
  };
}

describe('a file in Git', () => {
  let repository: ReturnType<typeof repositoryAt>;
  beforeEach(() => void (repository = repositoryAt(scratchFolder())));

  it('is read as committed or as staged, and named so', async () => {
    const name = 'scans/-my part: é*.obj';
    const file = repository.write(name, box(1));
    repository.commit('Add the part');
    const unstaged = await read(file, '~');
    assert.deepEqual([unstaged.side, unstaged.version.name], [1, 'HEAD']);
    assert.equal(await unstaged.trail.look(), unstaged.trail.seen);

    repository.write(name, box(2));
    repository.git('add', '--all');
    rmSync(path.dirname(file), { recursive: true });
    assert.notEqual(await unstaged.trail.look(), unstaged.trail.seen);
    const [head, staged] = [await read(file), await read(file, '')];
    assert.deepEqual([head.side, staged.side, staged.version], [1, 2, { name: 'Staged' }]);
    assert.match(head.version.commit, /^[\da-f]{7,} Add the part$/);
    repository.git('commit', '-m', 'Grow');
    assert.equal((await read(file, 'HEAD^')).side, 1);
  });

  it('is read as each side of a conflict has it', async () => {
    const file = repository.write('part.obj', box(1));
    repository.commit('Base');
    repository.git('branch', 'theirs');
    repository.write('part.obj', box(2));
    repository.commit('Ours');
    repository.git('checkout', 'theirs');
    repository.write('part.obj', box(3));
    repository.commit('Theirs');
    repository.git('checkout', '-');
    assert.throws(() => repository.git('merge', 'theirs'));
    for (const stage of [1, 2, 3]) assert.equal((await read(file, `~${stage}`)).side, stage);
  });

  it('is found under its old name after git mv', async () => {
    const old = repository.write('old/part.obj', box(1));
    repository.commit('Add');
    repository.git('mv', 'old/part.obj', 'new part.obj');
    const head = await read(repository.write('new part.obj', box(2)));
    assert.deepEqual([head.side, path.basename(head.path)], [1, path.basename(old)]);
  });

  it('has its side files from the same revision, also behind a link or in another case', async () => {
    const image = (width: number) => PNG.sync.write(new PNG({ width, height: 1 }));
    const file = repository.write('parts/a.obj', `mtllib Paint.MTL\nusemtl red\n${box(1)}`);
    repository.write('parts/paint.mtl', 'newmtl red\nmap_Kd skin.png\nmap_Ke ../../outside.png\n');
    repository.write('images/skin.png', image(1));
    symlinkSync('../images/skin.png', path.join(path.dirname(file), 'skin.png'));
    repository.commit('Add');
    repository.write('images/skin.png', image(2));
    repository.write('parts/paint.mtl', '');
    for (const ref of ['HEAD', '~']) {
      const { mesh, warnings } = await read(file, ref);
      const { data } = await engine.run('toData', { mesh: mesh.id });
      assert.deepEqual(Buffer.from(data.textures[0].bytes), image(1));
      assert.match(
        warnings.join(),
        /^The texture "\.\.\/\.\.\/outside\.png" is not in (HEAD|Git's index)\.$/,
      );
    }
  });

  it("has a .gltf's buffers from the same commit", async () => {
    const triangle = (side: number) => new Uint8Array(Float32Array.of(0, 0, 0, side, 0, 0, 0, 1, 0).buffer);
    const gltf = {
      asset: { version: '2.0' },
      buffers: [{ uri: 'data/my%20part.bin', byteLength: 36 }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      nodes: [{ mesh: 0 }],
      scenes: [{ nodes: [0] }],
    };
    const file = repository.write('part.gltf', JSON.stringify(gltf));
    repository.write('data/my part.bin', triangle(1));
    repository.commit('Add');
    repository.write('data/my part.bin', triangle(2));
    assert.equal((await read(file)).side, 1);
  });

  it("passes through the repository's filters", async () => {
    repository.write('scans/.gitattributes', '*.obj filter=store');
    repository.git('config', 'filter.store.smudge', 'tr V v');
    const file = repository.write('scans/part.obj', box(3).replaceAll('v', 'V'));
    repository.commit('Add');
    assert.equal((await read(file)).side, 3);
  });

  it('is the content, not the pointer, under Git LFS', async function () {
    if (!which('git-lfs')) this.skip();
    repository.git('lfs', 'install', '--local');
    repository.git('lfs', 'track', '*.obj');
    const file = repository.write('part.obj', box(3));
    repository.commit('Add');
    assert.match(repository.git('show', 'HEAD:part.obj').toString(), /^version https/);
    for (const ref of ['HEAD', '~']) assert.equal((await read(file, ref)).side, 3);
  });

  it('says so where Git LFS is not installed, whether or not the repository asks for it', async () => {
    const pointer = repository.write('large.stl', readFileSync(casePath('lfs-pointer.stl')));
    repository.commit('Add');
    const [git, { PATH }] = [which('git'), process.env];
    process.env.PATH = scratchFolder();
    try {
      await assert.rejects(read(pointer, 'HEAD', git), /is kept in Git LFS, which is not installed/);
      repository.write('.gitattributes', '*.stl filter=lfs');
      repository.write('.git/config', '[filter "lfs"]\nprocess = git-lfs filter-process\nrequired = true\n');
      await assert.rejects(read(pointer, 'HEAD', git), /is kept in Git LFS, which is not installed/);
    } finally {
      process.env.PATH = PATH;
    }
  });

  it('is read with the first entry of git.path that runs, and else with the Git on the PATH', async () => {
    const [missing, folder, git] = [path.join(scratchFolder(), 'git.exe'), scratchFolder(), which('git')];
    assert.equal(await findGit([missing, '', folder, git, 'git']), git);
    assert.equal(await findGit(git), git);
    for (const setting of [missing, [missing], '', null]) assert.equal(await findGit(setting), 'git');
  });

  it('says why there is none', async () => {
    await assert.rejects(read(path.join(scratchFolder(), 'part.obj')), {
      message: 'is not in a Git repository.',
    });
    const pointer = repository.write('large.stl', readFileSync(casePath('lfs-pointer.stl')));
    await assert.rejects(read(pointer), /is in a Git repository that has no commits yet/);
    repository.commit('Add');
    await assert.rejects(
      read(pointer),
      which('git-lfs') ? /is only a Git LFS pointer in HEAD/ : /not installed/,
    );
    await assert.rejects(read(repository.write('new.obj', '')), /has not been committed/);
    await assert.rejects(read(pointer, 'HEAD', path.join(scratchFolder(), 'git')), /Git was not found/);
  });
});
