// The folders that an agent's tools may read and write.
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { realPathOf, statIfThere } from '../engine/files/reach';
import { refuse } from '../engine/files/refuse';
import { liesInside } from '../engine/files/roots';
import { EngineError } from '../protocol/errors';
import { either } from '../protocol/words';

export const OUTSIDE = 'is outside the folders that these tools may use';

/** Where a path leads, with the links followed in as much of it as exists. */
async function followLinks(file: string): Promise<string> {
  const folder = path.dirname(file);
  return realPathOf(file).catch(async () =>
    folder === file ? file : path.join(await followLinks(folder), path.basename(file)),
  );
}

/** A whole path. One that leads outside is refused in the same words whether or not anything is there. */
async function confine(roots: string[], reference: string): Promise<string> {
  const file = path.resolve(roots[0], reference);
  // On Windows, just looking at a path on another machine's share would log in to that machine.
  const onKnownDisk =
    !file.startsWith('\\\\') || roots.some((root) => path.parse(root).root === path.parse(file).root);
  if (onKnownDisk && (await liesInside(roots, await followLinks(file)))) return file;
  throw new EngineError('usage', `${OUTSIDE}: ${either(roots)}`);
}

export async function fileToRead(roots: string[], reference: string): Promise<string> {
  const file = await confine(roots, reference);
  const status = await statIfThere(file);
  if (!status) refuse(`was not found${path.isAbsolute(reference) ? '' : ` in ${roots[0]}`}`);
  return status.isFile() ? file : refuse('is not a file. Name one mesh');
}

export async function fileToWrite(roots: string[], reference: string, overwrite: boolean): Promise<string> {
  const file = await confine(roots, reference);
  await confine(roots, path.dirname(file)); // Side files go there, even if the file is a link to another place.
  if (!overwrite && (await lstat(file).catch(() => undefined))) {
    throw new EngineError('usage', 'exists already. Choose another name, or set overwrite to replace it');
  }
  return file;
}
