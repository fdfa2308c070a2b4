// In VS Code's terminal on Windows, the command line runs on Electron, which opens the console for writing only.
// Node then takes it for a file: it shows no colour or progress, and its UTF-8 is read in the console's code page.
import { openSync } from 'node:fs';
import { Socket } from 'node:net';
import { WriteStream } from 'node:tty';

/** Gives such a process its terminal back. To be called before anything is printed. */
export function reopenWindowsConsole(): void {
  if (process.platform !== 'win32' || !process.versions.electron) return;
  const names = ['stdout', 'stderr'] as const;
  if (names.some((name) => process[name] instanceof Socket)) return; // a terminal already, or a pipe
  try {
    for (const name of names) {
      const value = new WriteStream(openSync('\\\\.\\CONOUT$', 'r+'));
      Object.defineProperty(process, name, { value });
    }
  } catch {
    // Electron joins the console only if neither stream is redirected, so there is none to open.
  }
}
