// Following a path to its file, and telling a file that is not there from one that cannot be reached.
import { isUtf8 } from 'node:buffer';
import { realpath as realpathByLinks } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { briefCause, refuse } from './refuse';

/** The path with every link followed. Windows cannot tell it on RAM disks and some virtual drives. */
export const realPathOf = (file: string): Promise<string> =>
  realpath(file).catch(() => promisify(realpathByLinks)(file));

/** The last two are for names that no file could have. */
const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** On Linux a name is any bytes. Node reads them as UTF-8, and cannot find such a file by what it has read. */
async function hasForeignName(file: string): Promise<boolean> {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  if (folder === file || !/\P{ASCII}/u.test(file) || (await lstat(file).catch(() => false))) return false;
  const names = await readdir(folder, 'buffer').catch(() => undefined);
  if (!names) return hasForeignName(folder);
  return names.some((bytes) => !isUtf8(bytes) && [bytes.toString(), bytes.toString('latin1')].includes(name));
}

/** The file's status, or undefined if there is no such file. One that is there but out of reach is refused. */
export async function statIfThere(file: string) {
  try {
    return await stat(file);
  } catch (error) {
    if (!ABSENT.includes((error as NodeJS.ErrnoException).code ?? ''))
      refuse(`cannot be read: ${briefCause(error)}`);
    if (await hasForeignName(file))
      refuse("cannot be read: its name, or its folder's, is not UTF-8 (perhaps Latin-1). Rename it");
    return undefined;
  }
}
