// A file as its last commit has it.
import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { promisify } from 'node:util';
import { LIMITS } from '../engine/files/limits';
import { cancelled, EngineError } from '../protocol/errors';

const LFS_POINTER = 'version https://git-lfs';

export interface GitOptions {
  /** The program to run. */
  git: string;
  signal?: AbortSignal;
}

export interface Committed {
  bytes: Uint8Array;
  /** Its short hash and subject. */
  commit: string;
}

/** `explain` puts Git's complaint into words, where it is an ordinary one. */
async function runGit(
  file: string,
  args: string[],
  { git, signal }: GitOptions,
  explain: (complaint: string) => string | false,
): Promise<Buffer> {
  const env = { ...process.env, LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0' };
  const options = { env, signal, encoding: 'buffer', maxBuffer: LIMITS.fileBytes } as const;
  try {
    return (await promisify(execFile)(git, ['-C', path.dirname(file), ...args], options)).stdout;
  } catch (error) {
    if (signal?.aborted) throw cancelled();
    const { code, stderr, message } = error as Error & { code: unknown; stderr?: Buffer };
    if (code === 'ENOENT') throw new EngineError('usage', 'Git was not found. Install it, or set git.path.');
    const complaint = stderr?.toString().trim() || message;
    const cause = explain(complaint) || `could not be read from Git: ${complaint.split('\n')[0]}`;
    throw new EngineError('input', `${path.basename(file)} ${cause}`);
  }
}

/** Through the repository's filters, so that Git LFS gives the content where it can. */
async function readBlob(file: string, options: GitOptions): Promise<Buffer> {
  const name = path.basename(file);
  const bytes = await runGit(
    file,
    ['cat-file', '--filters', `HEAD:./${name}`],
    options,
    (complaint) =>
      /not in 'HEAD'|does not exist in|not a valid object name/i.test(complaint) &&
      'has not been committed, so HEAD has no version of it.',
  );
  if (bytes.toString('latin1', 0, LFS_POINTER.length) !== LFS_POINTER) return bytes;
  throw new EngineError(
    'input',
    `HEAD has only a Git LFS pointer for ${name}. Run "git lfs install" and "git lfs fetch" to get the mesh.`,
  );
}

function parseGltf(text: Buffer): { buffers?: { uri?: unknown }[] } | null {
  try {
    return JSON.parse(new TextDecoder().decode(text));
  } catch {
    return null; // The reader says what is wrong with it.
  }
}

/** A .gltf keeps its geometry in side files, which must come from the same commit. */
async function withCommittedBuffers(file: string, text: Buffer, options: GitOptions): Promise<Buffer> {
  const json = parseGltf(text);
  if (!Array.isArray(json?.buffers)) return text;
  for (const buffer of json.buffers) {
    if (typeof buffer?.uri !== 'string' || /^\w+:/.test(buffer.uri)) continue;
    const bytes = await readBlob(path.resolve(path.dirname(file), unescape(buffer.uri)), options);
    buffer.uri = `data:application/octet-stream;base64,${bytes.toString('base64')}`;
  }
  return Buffer.from(JSON.stringify(json));
}

/** The file that Git adds a line to whenever HEAD moves. */
export async function headLogOf(link: string, options: GitOptions): Promise<string> {
  const file = await realpath(link);
  const log = await runGit(file, ['rev-parse', '--git-path', 'logs/HEAD'], options, () => false);
  return path.resolve(path.dirname(file), log.toString().trimEnd());
}

export async function readAtHead(link: string, options: GitOptions): Promise<Committed> {
  const file = await realpath(link).catch(() => link);
  const summary = await runGit(
    file,
    ['log', '-1', '--no-show-signature', '--format=%h %s'],
    options,
    (complaint) =>
      (/not a git repository/.test(complaint) && 'is not in a Git repository.') ||
      (/does not have any commits/.test(complaint) && 'is in a Git repository that has no commits yet.'),
  );
  const blob = await readBlob(file, options);
  const bytes = /\.gltf$/i.test(file) ? await withCommittedBuffers(file, blob, options) : blob;
  return { bytes, commit: summary.toString().trim() };
}
