import path from 'node:path';
import { realPathOf } from './reach';

export const OUTSIDE_ROOTS = "is outside the mesh's folder and the workspace, which is not trusted";

/** On Windows, the way to another drive is a whole path, without a step up. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Whether a file, given with its links followed, is under one of the folders. */
export async function liesInside(roots: string[], realFile: string): Promise<boolean> {
  const folders = await Promise.all(roots.map((root) => realPathOf(root).catch(() => path.resolve(root))));
  return folders.some((folder) => isInside(folder, realFile));
}
