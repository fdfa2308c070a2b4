import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readAtHead } from '../../extension/editor/git-head';
import { casePath, scratchFolder } from '../support/files';
import { repositoryAt } from '../support/repository';

const read = (file: string, git = 'git') => readAtHead(file, { git });
const textAtHead = async (file: string) => Buffer.from((await read(file)).bytes).toString();

describe('a file at HEAD', () => {
  let repository: ReturnType<typeof repositoryAt>;
  beforeEach(() => void (repository = repositoryAt(scratchFolder())));

  it('is the committed bytes, not the staged or the present ones', async () => {
    const bytes = Buffer.from([0, 255, 13, 10, 128]);
    const file = repository.write('scans/-my part: é*.stl', bytes);
    repository.commit('Add the part');
    writeFileSync(file, 'staged');
    repository.git('add', '--all');
    writeFileSync(file, 'present');
    const head = await read(file);
    assert.deepEqual(head.bytes, bytes);
    assert.match(head.commit, /^[\da-f]{7,} Add the part$/);
  });

  it('is found through a symbolic link from outside', async () => {
    const link = path.join(scratchFolder(), 'latest.obj');
    symlinkSync(repository.write('part.obj', 'committed'), link);
    repository.commit('Add');
    assert.equal(await textAtHead(link), 'committed');
  });

  it("passes through the repository's filters, as Git LFS needs", async () => {
    repository.write('scans/.gitattributes', '*.stl filter=store');
    repository.git('config', 'filter.store.smudge', 'tr a-z A-Z');
    const file = repository.write('scans/part.stl', 'stored');
    repository.commit('Add');
    assert.equal(await textAtHead(file), 'STORED');
  });

  it("has a .gltf's buffers from the same commit", async () => {
    const file = repository.write('part.gltf', JSON.stringify({ buffers: [{ uri: 'data/my%20part.bin' }] }));
    repository.write('data/my part.bin', 'old');
    repository.commit('Add');
    repository.write('data/my part.bin', 'new');
    const { uri } = JSON.parse(await textAtHead(file)).buffers[0];
    assert.equal(await (await fetch(uri)).text(), 'old');
  });

  it('says why there is none', async () => {
    const outside = path.join(scratchFolder(), 'part.obj');
    await assert.rejects(read(outside), { message: 'part.obj is not in a Git repository.' });
    const pointer = repository.write('large.stl', readFileSync(casePath('lfs-pointer.stl')));
    await assert.rejects(read(pointer), /large.stl is in a Git repository that has no commits yet/);
    repository.commit('Add');
    await assert.rejects(read(pointer), /HEAD has only a Git LFS pointer for large.stl/);
    await assert.rejects(read(repository.write('new.obj', '')), /new.obj has not been committed/);
    await assert.rejects(read(pointer, path.join(scratchFolder(), 'git')), /Git was not found/);
  });
});
