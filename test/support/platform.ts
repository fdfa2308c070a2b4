// What tests need that Windows, or wine, does not have.
import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './files';

export const onWindows = process.platform === 'win32';

/** Shells, signals, named pipes, permission bits, and any character in a name. */
export function needsPosix(test: Mocha.Context) {
  if (onWindows) test.skip();
}

let linksWork: boolean | undefined;

/** Windows makes symbolic links only in developer mode, and wine only says that it has. */
export function canLink() {
  try {
    if (linksWork === undefined) {
      const link = join(scratchFolder(), 'link');
      symlinkSync('target', link);
      linksWork = lstatSync(link).isSymbolicLink();
    }
  } catch {
    linksWork = false;
  }
  return linksWork;
}

export function needsLinks(test: Mocha.Context) {
  if (!canLink()) test.skip();
}
