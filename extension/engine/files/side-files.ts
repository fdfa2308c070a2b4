import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { LIMITS } from './limits';
import { briefCause, quoted, refuse } from './refuse';

export interface SideFile {
  path: string;
  bytes: Uint8Array;
}

/** A URL, or a share on another machine. One letter before a colon is a Windows drive. */
const REMOTE = /^([a-z][a-z\d+.-]+:\/\/|\/\/)/i;

/** Windows forgives letter case, and macOS stores accents as characters of their own. */
const folded = (name: string) => name.normalize().toLowerCase();

function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Reads the files that a mesh refers to: by local path only and, where `roots` are given, only inside them. */
export class SideFiles {
  private readonly listings = new Map<string, Promise<string[]>>();

  constructor(
    readonly meshPath: string,
    private readonly roots?: string[],
  ) {}

  /** `from` is the file that makes the reference. A refusal's message starts with the reference. */
  async read(reference: string, from = this.meshPath, limit = LIMITS.fileBytes): Promise<SideFile> {
    const fail = (cause: string) => refuse(`${quoted(reference)} ${cause}`);
    const local = reference
      .replaceAll('\\', '/')
      .replace(/^file:\/\/\/([a-z]:)?/i, (_, drive = '') => `${drive}/`);
    if (REMOTE.test(local)) fail('is not a local path, and nothing is fetched from a network');

    let outside = false;
    for await (const candidate of this.candidates(local, path.dirname(path.resolve(from)))) {
      const real = await realpath(candidate).catch(() => undefined);
      const status = real === undefined ? undefined : await stat(real).catch(() => undefined);
      if (real === undefined || !status?.isFile()) continue;
      if (!(await this.allows(real))) {
        outside = true;
        continue;
      }
      if (status.size > limit) fail(`is past the limit of ${limit.toLocaleString('en')} bytes`);
      return {
        path: candidate,
        bytes: await readFile(real).catch((error) => fail(`cannot be read: ${briefCause(error)}`)),
      };
    }
    return fail(
      outside ? "is outside the mesh's folder and the workspace, which is not trusted" : 'was not found',
    );
  }

  /** Files often name a path on their author's machine, or spell it as only that machine forgives. */
  private async *candidates(local: string, folder: string): AsyncGenerator<string> {
    yield path.resolve(folder, local);
    const name = path.posix.basename(local);
    for (const relative of [local, name, `textures/${name}`]) {
      if (!path.isAbsolute(relative)) yield await this.inAnyCase(folder, relative);
    }
  }

  private async inAnyCase(folder: string, relative: string): Promise<string> {
    let found = folder;
    for (const step of relative.split('/')) {
      const listing = this.listings.get(found) ?? readdir(found).catch((): string[] => []);
      this.listings.set(found, listing);
      const names = await listing;
      const match = names.includes(step) ? step : names.find((name) => folded(name) === folded(step));
      found = path.join(found, match ?? step);
    }
    return found;
  }

  private async allows(realFile: string): Promise<boolean> {
    if (!this.roots) return true;
    const roots = await Promise.all(this.roots.map((root) => realpath(root).catch(() => path.resolve(root))));
    return roots.some((root) => isInside(root, realFile));
  }
}
