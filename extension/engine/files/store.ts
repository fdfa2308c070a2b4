// Where a mesh and its side files are read from, and how to tell later that they have changed.
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { realPathOf, statIfThere } from './reach';
import { briefCause, refuse } from './refuse';

export interface StoredFile {
  /** Its path with every link followed. */
  real: string;
  /** 0 where only reading tells. */
  size: number;
  read(): Promise<Uint8Array>;
}

/** Windows forgives letter case, and macOS stores accents as characters of their own. */
const folded = (name: string) => name.normalize().toLowerCase();

/** A store remembers what it has listed, so each look at the files takes a new one. */
export abstract class Store {
  private readonly listings = new Map<string, Promise<Map<string, string[]>>>();

  /** The words for a file that is not there. */
  abstract readonly absence: string;
  /** Refuses a file that is there, but cannot be reached. */
  abstract find(file: string): Promise<StoredFile | undefined>;
  /** For each path, a text that changes when what is found there does. */
  abstract stamps(files: string[]): Promise<string[]>;
  protected abstract list(folder: string): Promise<string[]>;

  /** The path below `folder` as the store spells it, as far as it has it. */
  async inAnyCase(folder: string, relative: string): Promise<string> {
    let found = folder;
    for (const step of relative.split('/')) {
      if (!this.listings.has(found)) this.listings.set(found, this.spellingsIn(found));
      const spellings = (await this.listings.get(found)!).get(folded(step)) ?? [step];
      found = path.join(found, spellings.includes(step) ? step : spellings[0]);
    }
    return found;
  }

  private async spellingsIn(folder: string): Promise<Map<string, string[]>> {
    const spellings = new Map<string, string[]>();
    for (const name of await this.list(folder).catch(() => [])) {
      spellings.set(folded(name), [...(spellings.get(folded(name)) ?? []), name]);
    }
    return spellings;
  }
}

/** FAT counts time in steps of two seconds, and some network file systems in steps of one. */
const COARSEST_MILLISECONDS = 2000;

export class DiskStore extends Store {
  readonly absence = 'was not found';

  async find(file: string): Promise<StoredFile | undefined> {
    const status = await statIfThere(file);
    if (!status?.isFile()) return undefined;
    const unreadable = (error: unknown) => refuse(`cannot be read: ${briefCause(error)}`);
    const real = await realPathOf(file).catch(unreadable);
    return { real, size: status.size, read: () => readFile(real).catch(unreadable) };
  }

  stamps(files: string[]): Promise<string[]> {
    return Promise.all(files.map((file) => this.stamp(file)));
  }

  protected list(folder: string): Promise<string[]> {
    return readdir(folder);
  }

  /** Of the file that the path leads to now, so it also changes with any link or folder on the way. */
  private async stamp(file: string): Promise<string> {
    try {
      const status = await stat(file, { bigint: true });
      if (!status.isFile()) return 'not a file';
      const { dev, ino, size, mtimeNs, ctimeNs, ctimeMs } = status;
      // Where time is coarse, a second write may leave no trace. Such a stamp expires once that step is over.
      const coarse = ctimeNs % 1_000_000_000n === 0n;
      const unsure = coarse && Math.abs(Date.now() - Number(ctimeMs)) < COARSEST_MILLISECONDS;
      return [dev, ino, size, mtimeNs, ctimeNs, unsure].join(' ');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // A side file would also be taken if it came in another letter case.
      return code === 'ENOENT' ? `${code} ${await this.respelt(file)}` : `${code}`;
    }
  }

  private async respelt(file: string): Promise<string> {
    const folder = path.dirname(file);
    const isThere = folder === file || (await stat(folder).catch(() => false));
    return this.inAnyCase(isThere ? folder : await this.respelt(folder), path.basename(file));
  }
}
