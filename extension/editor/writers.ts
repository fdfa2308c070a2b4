// What tells, from outside, that a file is not finished.
import { constants, lstat, open, readdir, readlink, realpath, stat } from 'node:fs/promises';

/** Nobody pauses this long in the middle of a file, so older ones are spared the search. */
const RECENT_MILLISECONDS = 10 * 60_000;

const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);

/** Linux lists each process's open files as links, whose own permissions say how the file was opened. */
export async function writesTo(descriptor: string, file: string): Promise<boolean> {
  try {
    return (
      (await readlink(descriptor)) === file && ((await lstat(descriptor)).mode & constants.S_IWUSR) !== 0
    );
  } catch {
    return false; // It has been closed, or is another user's.
  }
}

/** A descriptor by which one of the user's programs has the file open for writing. Only Linux tells. */
export async function writerOf(link: string): Promise<{ descriptor: string; file: string } | undefined> {
  const file = await realpath(link);
  if (process.platform !== 'linux' || Date.now() - (await stat(file)).mtimeMs > RECENT_MILLISECONDS) return;
  const processes = (await namesIn('/proc')).filter((name) => /^\d+$/.test(name));
  const found = await Promise.all(
    processes.map(async (id) => {
      const descriptors = (await namesIn(`/proc/${id}/fd`)).map((name) => `/proc/${id}/fd/${name}`);
      const writing = await Promise.all(descriptors.map((descriptor) => writesTo(descriptor, file)));
      return descriptors[writing.indexOf(true)];
    }),
  );
  const descriptor = found.find(Boolean);
  return descriptor ? { descriptor, file } : undefined;
}

export async function lacksFinalLineEnd(file: string, size: number): Promise<boolean> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK); // A named pipe would block.
  const last = await handle.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1)).finally(() => handle.close());
  return !/[\r\n]/.test(last.buffer.toString());
}
