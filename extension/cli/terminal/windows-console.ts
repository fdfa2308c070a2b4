// In VS Code's terminal on Windows, the command line runs on Electron, which opens the console for writing only.
// Node then takes it for a file: it shows no colour or progress, and its UTF-8 is read in the console's code page.
import { fstatSync, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { WriteStream } from 'node:tty';

/** As bytes, since Node 20 ends a device's name with a backslash if it is a string. */
const CONSOLE = Buffer.from('\\\\.\\CONOUT$');

/** A terminal, a pipe or a real file. A console that is open for writing only has no status. */
function works(stream: { fd: number }): boolean {
  try {
    return stream instanceof Socket || fstatSync(stream.fd).isFile();
  } catch {
    return false;
  }
}

/** Gives such a process its terminal back. To be called before anything is printed. */
export function reopenWindowsConsole(): void {
  if (process.platform !== 'win32' || !process.versions.electron) return;
  for (const name of ['stdout', 'stderr'] as const) {
    if (works(process[name])) continue;
    try {
      Object.defineProperty(process, name, { value: new WriteStream(openSync(CONSOLE, 'r+')) });
    } catch {
      // Electron joins the console only if neither stream is redirected, so there is none to open.
    }
  }
}
