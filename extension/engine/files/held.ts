// Windows neither renames nor removes a file while another program has it open: a slicer, a virus scanner, a
// backup. Linux meets the same on a Windows disk, under WSL or on a share.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Five seconds in all. A scanner lets go well within that, and a slicer may never. */
const PAUSES_MILLISECONDS = [10, 40, 150, 300, 500, 1000, 1000, 2000];

export const mayBeHeld = (error: unknown): boolean =>
  ['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Does `work`, again and again while it fails as it would on a held file. */
export async function whenReleased(work: () => Promise<void>): Promise<void> {
  for (const pause of PAUSES_MILLISECONDS) {
    try {
      return await work();
    } catch (error) {
      if (!mayBeHeld(error)) throw error;
      await sleep(pause);
    }
  }
  return work();
}

/** A file that is not there is no failure. */
export const removeFile = (file: string): Promise<void> => whenReleased(() => rm(file, { force: true }));
