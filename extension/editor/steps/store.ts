// Kept steps on disk, one record for each mesh file. VS Code's own storage will not do: in a browser it is
// written every few seconds, so a refresh would lose what was just kept.
//
// A record is an orphan when its mesh is no longer at its path. A mesh without a record adopts the orphan that
// bears its mark, which is how steps follow a file that was moved outside VS Code.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { removeFile } from '../../engine/files/held';
import { replaceFile } from '../../engine/files/replace-file';
import { type KeptSteps, NO_STEPS } from '../../protocol/kept-steps';
import { type Step, withPaths } from '../../protocol/steps';

/** It is part of each record's name, so that no version ever writes over another's. */
const VERSION = 1;

/** Steps are checked when they run. One that this version does not know then fails, and stays in its list. */
const storedList = z.object({
  steps: z.array(z.looseObject({ operation: z.string() })),
  assumeUnit: z.string().optional(),
  shown: z.int().min(0),
});

const storedRecord = z.object({
  file: z.string(),
  mark: z.object({ size: z.number(), modified: z.number(), inode: z.string() }).optional(),
  kept: storedList.extend({ undo: z.array(storedList), redo: z.array(storedList) }),
});

type Mark = z.infer<typeof storedRecord>['mark'];
type FileRecord = { file: string; mark?: Mark; kept: KeptSteps };

/** What a move leaves as it was. */
async function markOf(file: string): Promise<Mark> {
  const status = await stat(file, { bigint: true }).catch(() => undefined);
  return status && { size: Number(status.size), modified: Number(status.mtimeMs), inode: `${status.ino}` };
}

/** A move to another disk gives a new inode, but usually keeps the name. */
function wasMovedTo({ file: old, mark: was }: FileRecord, file: string, mark: Mark): boolean {
  if (!was || was.size !== mark?.size || was.modified !== mark.modified) return false;
  return (was.inode === mark.inode || path.basename(old) === path.basename(file)) && !existsSync(old);
}

function mapFiles(kept: KeptSteps, map: (file: string) => string): KeptSteps {
  const mapped = <List extends { steps: Step[] }>(list: List) => ({
    ...list,
    steps: list.steps.map((step) => withPaths(step, map)),
  });
  return { ...mapped(kept), undo: kept.undo.map(mapped), redo: kept.redo.map(mapped) };
}

const hashOf = (file: string) => createHash('sha256').update(file).digest('hex').slice(0, 32);

/** A `file` is a path, or the address of a document that is not on disk. */
export class StepStore {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {}

  /** `hasNewer` says that a later version of Mesh Lens has steps of its own on this file. */
  read(file: string): Promise<{ kept: KeptSteps; hasNewer: boolean }> {
    return this.inTurn(async () => {
      const record = (await this.parse(this.nameOf(file))) ?? (await this.adopt(file));
      const versions = (await this.names())
        .filter((name) => name.startsWith(hashOf(file)))
        .map((name) => Number(name.split('.')[1]));
      return { kept: record?.kept ?? NO_STEPS, hasNewer: versions.some((version) => version > VERSION) };
    });
  }

  write(file: string, kept: KeptSteps): Promise<void> {
    return this.inTurn(() => this.put({ file, kept }));
  }

  /** Call when the mesh may have been rewritten, so that it is still known after a move. */
  renewMark(file: string): Promise<void> {
    return this.inTurn(async () => {
      const record = await this.parse(this.nameOf(file));
      if (record) await this.put(record);
    });
  }

  /** Follows a renamed file or folder, also where a step takes it as its second mesh. Gives the files affected. */
  move(from: string, to: string): Promise<string[]> {
    const moved = (file: string) =>
      file === from || file.startsWith(from + path.sep) ? to + file.slice(from.length) : file;
    return this.inTurn(async () => {
      const affected = [];
      for (const old of await this.records()) {
        const next = { ...old, file: moved(old.file), kept: mapFiles(old.kept, moved) };
        if (JSON.stringify(next) === JSON.stringify(old)) continue;
        await this.replace(old, next);
        affected.push(next.file);
      }
      return affected;
    });
  }

  private async adopt(file: string): Promise<FileRecord | undefined> {
    const mark = await markOf(file);
    const orphan = (await this.records()).find((record) => wasMovedTo(record, file, mark));
    if (!orphan) return undefined;
    // A second mesh that has gone too has probably come along.
    const follow = (other: string) => {
      const along = path.resolve(path.dirname(file), path.relative(path.dirname(orphan.file), other));
      return !existsSync(other) && existsSync(along) ? along : other;
    };
    const record = { file, kept: mapFiles(orphan.kept, follow) };
    await this.replace(orphan, record);
    return record;
  }

  private async replace(old: FileRecord, next: FileRecord): Promise<void> {
    await this.put(next);
    if (old.file !== next.file) await this.put({ file: old.file, kept: NO_STEPS });
  }

  private async put({ file, mark, kept }: FileRecord): Promise<void> {
    const target = path.join(this.folder, this.nameOf(file));
    if (kept.steps.length + kept.undo.length + kept.redo.length === 0) return removeFile(target);
    const text = JSON.stringify({ file, mark: (await markOf(file)) ?? mark, kept });
    await mkdir(this.folder, { recursive: true });
    await replaceFile(target, (temporary) => writeFile(temporary, text));
  }

  private async parse(name: string): Promise<FileRecord | undefined> {
    try {
      const text = await readFile(path.join(this.folder, name), 'utf8');
      return storedRecord.parse(JSON.parse(text)) as FileRecord;
    } catch {
      return undefined;
    }
  }

  private async records(): Promise<FileRecord[]> {
    const names = (await this.names()).filter((name) => name.endsWith(`.${VERSION}.json`));
    return (await Promise.all(names.map((name) => this.parse(name)))).filter((record) => !!record);
  }

  private names(): Promise<string[]> {
    return readdir(this.folder).catch(() => []);
  }

  private nameOf(file: string): string {
    return `${hashOf(file)}.${VERSION}.json`;
  }

  /** So that a read sees every write that was asked for before it. */
  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.last.then(task);
    this.last = result.catch(() => {});
    return result;
  }
}
