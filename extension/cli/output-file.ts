import { constants } from 'node:fs';
import { access, stat, statfs, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAbandoned } from '../engine/files/abandoned';
import { replaceFile, temporaryFiles } from '../engine/files/replace-file';
import type { Job } from '../engine/outputs';
import { formatOfName, FORMATS, isWritable } from '../protocol/formats';
import { either } from '../protocol/words';
import { about, causeOf, FileError } from './errors';
import { size } from './terminal/text';

process.once('exit', () => temporaryFiles.removeAll()); // A second Ctrl-C does not wait.

const statIfThere = (file: string) =>
  stat(file).catch((error) =>
    ['ENOENT', 'ENOTDIR'].includes(error.code) ? undefined : Promise.reject(error),
  );

/** Refuses a name that says nothing of what to write. */
export function checkExtension(output: string, extensions: readonly string[]): void {
  if (extensions.includes(path.extname(output).slice(1).toLowerCase())) return;
  const names = either(extensions.map((e) => `.${e}`));
  const format = formatOfName(output);
  const cause = format && !isWritable(format) ? `${FORMATS[format].name} is only read, so ` : '';
  throw new FileError(output, `${cause}the output's name must end in ${names}.`);
}

/** Refuses, before any work on its input, an output that could not be written. */
export function checkOutput({ output, makeFolder }: Pick<Job, 'output' | 'makeFolder'>): Promise<void> {
  return about(output, async () => {
    const folder = path.dirname(output);
    if ((await statIfThere(folder))?.isDirectory()) await access(folder, constants.W_OK);
    else if (!makeFolder) throw new Error(`there is no folder ${folder}.`);
    const existing = await statIfThere(output);
    if (existing && !existing.isFile()) throw new Error('is a folder or a device. Name a file.');
  });
}

export function checkRoom(output: string, bytes: number): Promise<void> {
  return about(output, async () => {
    await removeAbandoned(path.dirname(output)); // A killed run's grid may be what fills the disk.
    const { bavail, bsize } = await statfs(path.dirname(output));
    if (bytes > bavail * bsize) {
      throw new Error(`needs ${size(bytes)}, and its disk has only ${size(bavail * bsize)} of free space.`);
    }
  });
}

/** Starts a temporary file with `header`, lets `append` complete it, and only then gives it its name. */
export async function writeWhole<T>(
  output: string,
  header: Uint8Array,
  append: (temporary: string) => Promise<T>,
): Promise<T> {
  let result!: T;
  try {
    await replaceFile(output, async (temporary) => {
      await writeFile(temporary, header, { flag: 'wx' });
      result = await append(temporary);
    });
  } catch (error) {
    // The engine computes as it writes, and its other failures are about the mesh.
    throw causeOf(error).startsWith('cannot be written') ? new FileError(output, causeOf(error)) : error;
  }
  return result;
}

export const writeBytes = (output: string, bytes: Uint8Array): Promise<void> =>
  writeWhole(output, bytes, async () => {});
