import { readdir } from 'node:fs/promises';
import path from 'node:path';

/**
 * The paths that `*` and `?` in a file's name stand for, since Windows' shells leave that to the program. As in
 * other shells, hidden names are left out, and a path that matches nothing stays as it is.
 */
export async function expandWildcards(given: string): Promise<string[]> {
  const [folder, wanted] = [path.dirname(given), path.basename(given)];
  if (process.platform !== 'win32' || !/[*?]/.test(wanted)) return [given];
  const source = wanted
    .replace(/[.+^${}()|[\]]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  const pattern = new RegExp(`^(?!\\.)${source}$`, 'iu');
  const names = (await readdir(folder).catch(() => [])).filter((name) => pattern.test(name));
  return names.length > 0 ? names.map((name) => path.join(folder, name)) : [given];
}
