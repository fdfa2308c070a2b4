import { randomUUID } from 'node:crypto';
import { chmod, realpath, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { causeOf, refuse } from './refuse';

/**
 * Has `write` fill a temporary file beside `file`, and renames that into place, so that a failure leaves the
 * old file as it was. A symbolic link stays one, and the old file's permissions are kept.
 */
export async function replaceFile(
  file: string,
  write: (temporaryPath: string) => Promise<void>,
): Promise<void> {
  const target = await realpath(file).catch(() => path.resolve(file));
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile())
    refuse(`cannot be written: it is ${old.isDirectory() ? 'a folder' : 'not a file'}`);

  const temporary = path.join(path.dirname(target), `.meshlens-${randomUUID()}.tmp`);
  try {
    await write(temporary);
    if (old) await chmod(temporary, old.mode).catch(() => {});
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    if (error instanceof Error && 'syscall' in error) refuse(`cannot be written: ${causeOf(error)}`);
    throw error;
  }
}
