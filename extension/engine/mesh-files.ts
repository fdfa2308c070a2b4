import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { formatOfName, FORMATS, isWritable } from '../protocol/formats';
import { realPathOf } from './files/reach';

export function isMeshFile(file: string): boolean {
  return formatOfName(file) !== undefined;
}

/** Of a file that Mesh Lens wrote. An exported report may be CSV, which is never written as points. */
export function isSavedMesh(file: string): boolean {
  const format = formatOfName(file);
  return format !== undefined && isWritable(format);
}

function isLikelyMesh(file: string): boolean {
  const format = formatOfName(file);
  return format !== undefined && !FORMATS[format].seldomMeshes;
}

/** step_2 before step_10. */
const naturalOrder = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });

/**
 * The given paths, with each folder replaced by the meshes under it, in natural order. Hidden entries and
 * node_modules are left out, and a folder that links lead back to is listed once. A path that cannot be read
 * stays in the list, so that opening it reports the cause.
 */
export async function findMeshFiles(
  paths: string[],
  signal?: AbortSignal,
  isWanted = isLikelyMesh,
): Promise<string[]> {
  const files = new Set<string>();
  const folders = new Set<string>();

  async function visit(entry: string, named: boolean): Promise<void> {
    signal?.throwIfAborted();
    const stats = await stat(entry).catch(() => undefined);
    if (stats?.isDirectory()) return walk(entry);
    // Opening a pipe or a device that happens to be named like a mesh would hang.
    if (named || (isWanted(entry) && (stats?.isFile() ?? true))) files.add(entry);
  }

  async function walk(folder: string): Promise<void> {
    const real = await realPathOf(folder).catch(() => folder);
    if (folders.has(real)) return;
    folders.add(real);
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => void files.add(folder));
    for (const entry of entries?.sort((a, b) => naturalOrder(a.name, b.name)) ?? []) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      // A folder that cannot be entered is listed, as if it were named.
      if (!entry.isFile() || isWanted(entry.name))
        await visit(path.join(folder, entry.name), entry.isDirectory());
    }
  }

  for (const entry of paths) await visit(entry, true);
  return [...files];
}
