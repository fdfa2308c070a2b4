// Finding a file's version in Git. The engine then reads it, with its side files.
import path from 'node:path';
import { realPathOf } from '../engine/files/reach';
import { isInside } from '../engine/files/roots';
import { type GitOptions, runGit } from '../engine/git';
import { EngineError } from '../protocol/errors';
import type { Version } from '../protocol/messages';
import type { Revision } from '../protocol/operations/files';

/** VS Code's words for the index: "~1" to "~3", or ":1" to ":3", are the stages of a merge. */
const INDEX = /^([~:]([0-3]?))?$/;
const STAGES = ['Staged', 'Merge base', 'Ours', 'Theirs'];

export interface Located {
  /** Where the file would be in the working tree, under the name that it has in the revision. */
  path: string;
  revision: Revision;
  /** `files` are those that were read. */
  describe(files: string[]): Promise<Version>;
}

const textOf = async (output: Promise<Buffer>) => (await output).toString().replace(/\n$/, '');

/** The nearest folder that exists, since a deleted file's may be gone, and the way from there to the file. */
async function footholdOf(file: string): Promise<{ folder: string; rest: string }> {
  const folder = await realPathOf(path.dirname(file)).catch(() => undefined);
  if (folder || path.dirname(file) === file) return { folder: folder ?? file, rest: path.basename(file) };
  const above = await footholdOf(path.dirname(file));
  return { ...above, rest: path.join(above.rest, path.basename(file)) };
}

/** The commit that `ref` names now. For the index it is HEAD, by which the index is described. */
export async function commitOf(file: string, ref: string, options: GitOptions): Promise<string> {
  const wanted = `${INDEX.test(ref) ? 'HEAD' : ref}^{commit}`;
  const explain = (complaint: string) =>
    /single revision/.test(complaint) &&
    (ref === 'HEAD' ? 'is in a Git repository that has no commits yet.' : `Git has no commit ${ref}.`);
  const { folder } = await footholdOf(file);
  return textOf(runGit(folder, ['rev-parse', '--verify', '--end-of-options', wanted], options, explain));
}

export async function locate(file: string, ref: string, options: GitOptions): Promise<Located> {
  const { folder, rest } = await footholdOf(file);
  const outside = (complaint: string) =>
    /not a git repository/.test(complaint) && 'is not in a Git repository.';
  const place = await textOf(
    runGit(folder, ['rev-parse', '--show-toplevel', '--show-prefix'], options, outside),
  );
  const [root, prefix = ''] = place.split('\n');
  const git = (...args: string[]) => textOf(runGit(root, ['--literal-pathspecs', ...args], options));
  const summaryOf = (commit: string) =>
    git('log', '-1', '--no-show-signature', '--format=%h %s', commit, '--');
  const found = { path: path.join(root, prefix, rest) };
  const repository = { git: options.git, root };

  const index = INDEX.exec(ref);
  if (!index) {
    const commit = await commitOf(file, ref, options);
    const name = ref === 'HEAD' ? ref : commit.slice(0, 7);
    const describe = async () => ({ name: ref === 'HEAD' ? ref : 'Commit', commit: await summaryOf(commit) });
    return { ...found, revision: { ...repository, commit, name }, describe };
  }
  const stage = Number(index[2] ?? 0);
  /** With nothing of the mesh staged, the index has HEAD's version, which is how people know it. */
  const describe = async (files: string[]): Promise<Version> => {
    const inside = files.filter((other) => isInside(root, other));
    const staged = await git('diff-index', '--cached', '--name-only', 'HEAD', '--', ...inside).catch(
      () => true,
    );
    return stage > 0 || staged ? { name: STAGES[stage] } : { name: 'HEAD', commit: await summaryOf('HEAD') };
  };
  return { ...found, revision: { ...repository, stage, name: "Git's index" }, describe };
}

/** The file as the last commit has it, under its old name after `git mv`. */
export async function locateCommitted(file: string, options: GitOptions): Promise<Located> {
  const located = await locate(file, 'HEAD', options);
  const { root, commit } = located.revision;
  const git = (...args: string[]) => textOf(runGit(root, ['--literal-pathspecs', ...args], options));
  const own = path.relative(root, located.path).replaceAll(path.sep, '/');
  if (await git('ls-tree', commit!, '--', own)) return located;
  const renames = await git(
    'diff-index',
    '--cached',
    '-M',
    '--diff-filter=R',
    '--name-status',
    '-z',
    commit!,
  );
  // Each rename is its score, the old name and the new one.
  const fields = renames.split('\0');
  const at = fields.findIndex((field, k) => k % 3 === 2 && field === own);
  if (at < 0) throw new EngineError('input', 'has not been committed, so HEAD has no version of it.');
  return { ...located, path: path.join(root, fields[at - 1]) };
}
