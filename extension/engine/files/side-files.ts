import path from 'node:path';
import { isCancellation } from '../../protocol/errors';
import { LIMITS } from './limits';
import { briefCause, quoted, refuse } from './refuse';
import { liesInside, OUTSIDE_ROOTS } from './roots';
import type { Store } from './store';

export interface SideFile {
  path: string;
  bytes: Uint8Array;
}

/** A URL, or a share on another machine. One letter before a colon is a Windows drive. */
const REMOTE = /^([a-z][a-z\d+.-]+:\/\/|\/\/)/i;

/** Reads the files that a mesh refers to: by local path only and, where `roots` are given, only inside them. */
export class SideFiles {
  /** `note` hears of each path before it is tried. */
  constructor(
    readonly meshPath: string,
    private readonly store: Store,
    private readonly roots?: string[],
    private readonly note?: (file: string) => Promise<void>,
  ) {}

  /** `from` is the file that makes the reference. A refusal's message starts with the reference. */
  async read(reference: string, from = this.meshPath, limit = LIMITS.fileBytes): Promise<SideFile> {
    const fail = (cause: string) => refuse(`${quoted(reference)} ${cause}`);
    const local = reference
      .replaceAll('\\', '/')
      .replace(/^file:\/\/\/([a-z]:)?/i, (_, drive = '') => `${drive}/`);
    if (REMOTE.test(local)) fail('is not a local path, and nothing is fetched from a network');

    let obstacle: string | undefined;
    for await (const candidate of this.candidates(local, path.dirname(path.resolve(from)))) {
      await this.note?.(candidate);
      const file = await this.store.find(candidate).catch((error) => {
        if (isCancellation(error)) throw error;
        obstacle ??= briefCause(error); // A later candidate may still do.
      });
      if (!file) continue;
      if (this.roots && !(await liesInside(this.roots, file.real))) {
        obstacle = OUTSIDE_ROOTS;
        continue;
      }
      const check = (size: number) =>
        size > limit && fail(`is past the limit of ${limit.toLocaleString('en')} bytes`);
      check(file.size);
      const bytes = await file.read().catch((error) => fail(briefCause(error)));
      check(bytes.length);
      return { path: candidate, bytes };
    }
    return fail(obstacle ?? this.store.absence);
  }

  /** Files often name a path on their author's machine, or spell it as only that machine forgives. */
  private async *candidates(local: string, folder: string): AsyncGenerator<string> {
    yield path.resolve(folder, local);
    const name = path.posix.basename(local);
    for (const relative of [local, name, `textures/${name}`]) {
      if (!path.isAbsolute(relative)) yield await this.store.inAnyCase(folder, relative);
    }
  }
}
