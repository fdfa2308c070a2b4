import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export const root = path.resolve(__dirname, '../..');

/** Downloads and tools that every clone of one user shares. */
export const userCache = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'meshlens');

/** Runs a program in the checkout, showing its output, and throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, signal, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) {
    throw new Error(`${path.basename(program)} failed: ${error?.message ?? signal ?? `exit ${status}`}`);
  }
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(program: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** The first of these programs that is on the PATH. */
export function which(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return programs.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

/** The files in some folders, at any depth, whose paths match. Relative paths start at the checkout. */
export function filesUnder(folders: string[], pattern: RegExp): string[] {
  return folders
    .filter((folder) => existsSync(path.resolve(root, folder)))
    .flatMap((folder) =>
      readdirSync(path.resolve(root, folder), { recursive: true, encoding: 'utf8' }).map((file) =>
        path.join(folder, file),
      ),
    )
    .filter((file) => pattern.test(file) && statSync(path.resolve(root, file)).isFile())
    .sort();
}

/** A script's entry point: a failure is one message and exit 1. */
export function main(script: (args: string[]) => void | Promise<void>): void {
  Promise.resolve(process.argv.slice(2))
    .then(script)
    .catch((error: unknown) => {
      console.error(error instanceof Error ? error.message : error);
      process.exit(1);
    });
}
