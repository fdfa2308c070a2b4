import { constants, rmSync, type Stats } from 'node:fs';
import { access, chmod, open, rename, stat } from 'node:fs/promises';
import path from 'node:path';
import { temporaryPathIn } from './abandoned';
import { mayBeHeld, removeFile, whenReleased } from './held';
import { realPathOf } from './reach';
import { briefCause, refuse } from './refuse';

/** The files that are being written. `onChange` lets another process clear up after this one. */
export const temporaryFiles = {
  paths: new Set<string>(),
  onChange(): void {},
  removeAll(): void {
    for (const file of this.paths) rmSync(file, { force: true });
  },
};

export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((file) => stat(file, { bigint: true }).catch(() => null)),
  );
  return a !== null && a.dev === b?.dev && a.ino === b.ino;
}

/** Renaming asks only for the folder's permission, and would replace a file that the user has protected. */
async function requireReplaceable(file: string, status: Stats): Promise<void> {
  if (!status.isFile())
    refuse(`cannot be written: it is ${status.isDirectory() ? 'a folder' : 'not a file'}`);
  const denied = await access(file, constants.W_OK).then(
    () => false,
    () => true,
  );
  if (denied || (status.mode & 0o222) === 0) refuse('cannot be written: it is read-only');
}

async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

function refuseIfHeld(error: unknown): never {
  if (!mayBeHeld(error)) throw error;
  refuse(`cannot be written: ${briefCause(error)}. If another program has it open, close it there`);
}

/**
 * Has `write` fill a temporary file beside `file`, and renames that into place, so that a failure leaves the
 * old file as it was. A symbolic link stays one, and the old file's permissions are kept.
 */
export async function replaceFile(
  file: string,
  write: (temporaryPath: string) => Promise<void>,
): Promise<void> {
  const target = await realPathOf(file).catch(() => path.resolve(file));
  const old = await stat(target).catch(() => undefined);
  if (old) await requireReplaceable(target, old);

  const temporary = await temporaryPathIn(path.dirname(target));
  temporaryFiles.paths.add(temporary);
  temporaryFiles.onChange();
  try {
    await write(temporary);
    if (old) {
      await whenReleased(() => flush(temporary)); // Or a power cut could lose both versions.
      await chmod(temporary, old.mode).catch(() => {});
    }
    await whenReleased(() => rename(temporary, target)).catch(refuseIfHeld);
  } catch (error) {
    await removeFile(temporary).catch(() => {});
    if (error instanceof Error && 'syscall' in error) refuse(`cannot be written: ${briefCause(error)}`);
    throw error;
  } finally {
    temporaryFiles.paths.delete(temporary);
    temporaryFiles.onChange();
  }
}
