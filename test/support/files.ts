import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const MESHES = resolve(process.env.MESHLENS_MESHES ?? '../shared/meshes');

/** One of our own small files. */
export const casePath = (name: string) => resolve('test/cases', name);

/** A public model, such as "teapot.obj". */
export const modelAt = (name: string) => join(MESHES, 'models', name);

/** The same for a test, which is skipped where the models are not there. */
export function modelPath(test: Mocha.Context, name: string) {
  const path = modelAt(name);
  if (!existsSync(path)) test.skip();
  return path;
}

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
