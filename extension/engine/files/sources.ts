import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { EngineError, type Source } from '../../protocol/errors';
import type { Params } from '../../protocol/operations';
import { storeOf } from './git-store';
import { statIfThere } from './reach';
import { refuse } from './refuse';
import { SideFiles } from './side-files';

/**
 * Runs a reader, and adds to its result, or to its refusal, every file that it looked for. `bytes` is the
 * mesh's file where that is not to be read from the disk.
 */
export async function withSources<Read>(
  { path: file, bytes, revision, sideFileRoots }: Params<'open'>,
  signal: AbortSignal,
  read: (bytes: Uint8Array | undefined, sideFiles: SideFiles) => Promise<Read>,
): Promise<Read & { sources: Source[]; byteLength?: number }> {
  const store = storeOf(revision, signal);
  const stamps = new Map<string, string>();
  const note = async (wanted: string) => {
    if (!stamps.has(wanted)) stamps.set(wanted, (await store.stamps([wanted]))[0]);
  };
  /** A file that changed while it was read gets a stamp that nothing will match. */
  const sources = async () => {
    const after = await storeOf(revision, signal).stamps([...stamps.keys()]);
    return [...stamps].map(([path, stamp], k) => ({
      path,
      stamp: stamp === after[k] ? stamp : randomUUID(),
    }));
  };
  try {
    if (!bytes) await note(path.resolve(file));
    if (revision) bytes = await ((await store.find(file)) ?? refuse(store.absence)).read();
    if (!bytes) await statIfThere(file); // A reader would call some files missing that are there.
    const result = await read(bytes, new SideFiles(file, store, sideFileRoots, note));
    return { ...result, sources: await sources(), byteLength: bytes?.length };
  } catch (error) {
    if (error instanceof EngineError && !signal.aborted) error.details.sources = await sources();
    throw error;
  }
}
