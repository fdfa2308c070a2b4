import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgSign=false'];

/** A new Git repository in `folder`. */
export function repositoryAt(folder: string) {
  mkdirSync(folder, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  git('init');

  /** Gives the file's path. */
  function write(name: string, content: string | Uint8Array) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  function commit(message: string) {
    git('add', '--all');
    git('commit', '--no-verify', '-m', message);
  }
  return { git, write, commit };
}
