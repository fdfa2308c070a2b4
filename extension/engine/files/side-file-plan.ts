import { lstat, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { HostCall } from '../host-call';
import { removeFile } from './held';
import { quoted } from './refuse';
import { replaceFile } from './replace-file';

/**
 * Names and writes the side files of a mesh that is being saved. The user chose only the mesh's name, and other
 * meshes may refer to what is already there, so no file is replaced: an equal one is shared, and another avoided.
 */
export class SideFilePlan {
  private readonly planned = new Map<string, { bytes: Uint8Array; exists: boolean }>();

  constructor(
    private readonly call: HostCall,
    private readonly meshPath: string,
  ) {}

  get files(): string[] {
    return [...this.planned.keys()];
  }

  /** Returns the file's name, which has no space, since OBJ and MTL cannot be relied on to hold one. */
  async add(suffix: string, extension: string, bytes: Uint8Array): Promise<string> {
    const stem = path.parse(this.meshPath).name.replace(/[^\p{L}\p{N}_.-]|^-/gu, '_') + suffix;
    for (let attempt = 1; ; attempt++) {
      const name = `${stem}${attempt > 1 ? `-${attempt}` : ''}.${extension}`;
      const file = path.join(path.dirname(this.meshPath), name);
      const status = await lstat(file).catch(() => undefined);
      if (
        status &&
        !(status.isFile() && status.size === bytes.length && (await readFile(file)).equals(bytes))
      )
        continue;
      if (attempt > 1)
        this.call.warn(`Left ${quoted(`${stem}.${extension}`)} as it was, and used ${quoted(name)}.`);
      this.planned.set(file, { bytes, exists: status !== undefined });
      return name;
    }
  }

  /** Writes the side files and then the mesh, so that a watcher finds them there. A failure leaves none. */
  async write(writeMesh: (temporaryPath: string) => Promise<void>): Promise<void> {
    const written: string[] = [];
    try {
      for (const [file, { bytes, exists }] of this.planned) {
        if (exists) continue;
        await replaceFile(file, (temporary) => writeFile(temporary, bytes));
        written.push(file);
      }
      await replaceFile(this.meshPath, writeMesh);
    } catch (error) {
      await Promise.allSettled(written.map(removeFile));
      throw error;
    }
  }
}
