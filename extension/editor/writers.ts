// What tells, from outside, that a file is not finished.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { constants, open, realpath, stat } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';

/** Nobody pauses this long in the middle of a file, so older ones are spared the search. */
const RECENT_MILLISECONDS = 10 * 60_000;

/** Half of such a file can be a valid one. Every other format announces its size, or marks its end. */
const UNCOUNTED = /\.(obj|stl|xyz|pts|csv|vtk|msh|usda?)$/i;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return []; // The process has ended, or is another user's.
  }
}

/** Linux lists each process's open files as links, whose own permissions say how the file was opened. */
export function writesTo(descriptor: string, file: string): boolean {
  try {
    return readlinkSync(descriptor) === file && (lstatSync(descriptor).mode & constants.S_IWUSR) !== 0;
  } catch {
    return false; // It has been closed.
  }
}

/** A descriptor by which one of the user's programs has the file open for writing. Only Linux tells. */
export async function writerOf(link: string): Promise<{ descriptor: string; file: string } | undefined> {
  const file = await realpath(link);
  if (process.platform !== 'linux' || Date.now() - (await stat(file)).mtimeMs > RECENT_MILLISECONDS) return;
  for (const id of namesIn('/proc').filter((name) => /^\d+$/.test(name))) {
    // These calls touch no disk, and thousands of them take far longer by way of promises.
    const descriptors = namesIn(`/proc/${id}/fd`).map((name) => `/proc/${id}/fd/${name}`);
    const descriptor = descriptors.find((each) => writesTo(each, file));
    if (descriptor) return { descriptor, file };
    await setImmediate();
  }
}

/** The writer of a file that would be read without complaint before it is whole. */
export const writerToWaitFor = async (file: string) =>
  UNCOUNTED.test(file) ? writerOf(file).catch(() => undefined) : undefined;

export async function lacksFinalLineEnd(file: string, size: number): Promise<boolean> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK); // A named pipe would block.
  const last = await handle.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1)).finally(() => handle.close());
  return !/[\r\n]/.test(last.buffer.toString());
}
