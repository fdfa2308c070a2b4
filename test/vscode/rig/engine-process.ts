import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Window } from './window';

/** The ids of the engine processes that this installation of VS Code has started, and of no other's. */
export function engineProcesses({ workspace }: Window) {
  const mark = `XDG_CONFIG_HOME=${path.dirname(workspace)}${path.sep}`;
  const isOurs = (pid: string) => {
    try {
      const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
      return read('cmdline').includes('dist/engine.js') && read('environ').includes(mark);
    } catch {
      return false; // It has ended, or is not a process.
    }
  };
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry) && isOurs(entry))
    .map(Number);
}
