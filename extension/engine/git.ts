import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cancelled, EngineError } from '../protocol/errors';
import { LIMITS } from './files/limits';

export interface GitOptions {
  /** The program to run. */
  git: string;
  signal?: AbortSignal;
}

/** The first program of the setting git.path that runs, and else the one on the PATH, as in VS Code. */
export async function findGit(setting?: string | string[] | null): Promise<string> {
  for (const git of [setting ?? []].flat()) {
    if (await answers(git, ['--version'])) return git;
  }
  return 'git';
}

export const hasGitLfs = (git: string): Promise<boolean> => answers(git, ['lfs', 'version']);

async function answers(git: string, args: string[]): Promise<boolean> {
  try {
    await promisify(execFile)(git, args, { windowsHide: true });
    return true;
  } catch {
    return false;
  }
}

/** `explain` puts Git's complaint into words that follow a file's name, where it is an ordinary one. */
export async function runGit(
  folder: string,
  args: string[],
  { git, signal }: GitOptions,
  explain: (complaint: string) => string | false | Promise<string> = () => false,
): Promise<Buffer> {
  const env = { ...process.env, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' };
  const options = {
    env,
    signal,
    encoding: 'buffer',
    maxBuffer: LIMITS.fileBytes,
    windowsHide: true,
  } as const;
  try {
    return (await promisify(execFile)(git, ['-C', folder, ...args], options)).stdout;
  } catch (error) {
    if (signal?.aborted) throw cancelled();
    const { code, stderr, message } = error as Error & { code: unknown; stderr?: Buffer };
    const complaint =
      code === 'ENOENT'
        ? 'Git was not found. Install it, or set git.path.'
        : stderr?.toString().trim() || message;
    throw new EngineError(
      'input',
      (await explain(complaint)) || `could not be read from Git: ${complaint.split('\n')[0]}`,
    );
  }
}
