import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const MESHES = resolve(process.env.MESHLENS_MESHES ?? '../shared/meshes');

/** One of our own small files. */
export const casePath = (name: string) => resolve('test/cases', name);

/** A public model, such as "teapot.obj". */
export const modelAt = (name: string) => join(MESHES, 'models', name);

/** A file or folder of the public meshes. The test is skipped without them, and fails if they lack just this. */
export function publicPath(test: Mocha.Context, name: string) {
  if (!existsSync(MESHES)) test.skip();
  assert.ok(existsSync(join(MESHES, name)), `${MESHES} is there, but has no ${name}`);
  return join(MESHES, name);
}

export const modelPath = (test: Mocha.Context, name: string) => publicPath(test, join('models', name));

const scratchFolders: string[] = [];
process.on('exit', () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);

/** A folder that is removed when the tests end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'meshlens-test-'));
  scratchFolders.push(folder);
  return folder;
}
