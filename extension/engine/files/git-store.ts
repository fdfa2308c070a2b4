import path from 'node:path';
import type { Revision } from '../../protocol/operations/files';
import { hasGitLfs, runGit } from '../git';
import { refuse } from './refuse';
import { DiskStore, Store, type StoredFile } from './store';

const LFS_POINTER = 'version https://git-lfs';
const LINK_MODE = '120000';
/** As on Linux. More are a loop. */
const MOST_LINKS = 40;
/** A line of `ls-tree` has a type before the id, and one of `ls-files` a stage after it. */
const ENTRY = /^(\d+) (?:blob )?([\da-f]+)(?: (\d))?\t(.*)$/s;

type Entries = Map<string, { mode: string; id: string }>;

/** The files of a commit or of the index, by the paths that they would have in the working tree. */
export class GitStore extends Store {
  readonly absence: string;

  constructor(
    private readonly revision: Revision,
    private readonly signal?: AbortSignal,
  ) {
    super();
    this.absence = `is not in ${revision.name}`;
  }

  async find(file: string, links = 0): Promise<StoredFile | undefined> {
    const entry = (await this.entries([file])).get(file);
    if (!entry || links > MOST_LINKS) return undefined;
    if (entry.mode !== LINK_MODE) return { real: file, size: 0, read: () => this.read(file, entry.id) };
    const target = await this.git(['cat-file', 'blob', entry.id]);
    return this.find(path.resolve(path.dirname(file), target.toString()), links + 1);
  }

  async stamps(files: string[]): Promise<string[]> {
    const entries = await this.entries(files);
    return Promise.all(
      files.map(async (file) => {
        const entry = entries.get(file);
        const target = entry?.mode === LINK_MODE && (await this.find(file))?.real;
        return target ? (await this.stamps([target]))[0] : (entry?.id ?? 'absent');
      }),
    );
  }

  protected async list(folder: string): Promise<string[]> {
    const files = [...(await this.entries([folder])).keys()];
    return [...new Set(files.map((file) => path.relative(folder, file).split(path.sep)[0]))];
  }

  /** Through the repository's filters, so that Git LFS gives the content where it can. */
  private async read(file: string, id: string): Promise<Uint8Array> {
    const bytes = await this.git(
      ['cat-file', '--filters', `--path=${this.inRepository(file)}`, id],
      (complaint) => /git-lfs|filter lfs/.test(complaint) && this.whyOnlyPointer(),
    );
    const isPointer = bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER;
    return isPointer ? refuse(await this.whyOnlyPointer()) : bytes;
  }

  private async whyOnlyPointer(): Promise<string> {
    const commands = '"git lfs install" and "git lfs fetch"';
    return (await hasGitLfs(this.revision.git))
      ? `is only a Git LFS pointer in ${this.revision.name}. Run ${commands} to get it.`
      : `is kept in Git LFS, which is not installed. Install it, and run ${commands}.`;
  }

  /** The files at or below these paths. */
  private async entries(paths: string[]): Promise<Entries> {
    const { root, commit, stage = 0 } = this.revision;
    const inside = paths
      .map((file) => this.inRepository(file))
      .filter((file) => !/^(\.\.(\/|$)|\w:\/)/.test(file));
    const found: Entries = new Map();
    if (inside.length === 0) return found;
    const command = commit ? ['ls-tree', '-r', '-z', commit] : ['ls-files', '--stage', '-z'];
    for (const line of (await this.git(['--literal-pathspecs', ...command, '--', ...inside]))
      .toString()
      .split('\0')) {
      const [, mode, id, ownStage = 0, file] = ENTRY.exec(line) ?? [];
      // Files without a conflict have only stage 0.
      if (file && [0, stage].includes(+ownStage)) found.set(path.join(root, file), { mode, id });
    }
    return found;
  }

  private inRepository(file: string): string {
    return path.relative(this.revision.root, file).replaceAll(path.sep, '/') || '.';
  }

  private git(args: string[], explain?: Parameters<typeof runGit>[3]): Promise<Buffer> {
    return runGit(this.revision.root, args, { git: this.revision.git, signal: this.signal }, explain);
  }
}

export const storeOf = (revision?: Revision, signal?: AbortSignal): Store =>
  revision ? new GitStore(revision, signal) : new DiskStore();
