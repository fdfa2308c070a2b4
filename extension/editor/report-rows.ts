import path from 'node:path';
import { DiskStore } from '../engine/files/store';
import { findMeshFiles } from '../engine/mesh-files';
import type { Source } from '../protocol/errors';
import type { ReportRow, ReportScope } from '../protocol/report';

/** A report's files in their order, each with its result for as long as that is true of the file. */
export class ReportRows {
  private entries = new Map<string, { index: number; row: ReportRow; sources: Source[] }>();

  constructor(private readonly scope: ReportScope) {}

  get all(): ReportRow[] {
    return [...this.entries.values()].map(({ row }) => row);
  }

  get unchecked(): string[] {
    return this.all.filter(({ inspection, error }) => !inspection && !error).map(({ file }) => file);
  }

  named(files: string[]): ReportRow[] {
    return files.flatMap((file) => this.entries.get(file)?.row ?? []);
  }

  /** Gives the row's index, unless its file has left the list meanwhile. */
  set(row: ReportRow, sources: Source[]): number | undefined {
    const entry = this.entries.get(row.file);
    return entry && Object.assign(entry, { row, sources }).index;
  }

  clear(): void {
    this.entries = new Map();
  }

  /** Lists the files again, and forgets the results of those that have changed. True if anything did. */
  async refresh(signal?: AbortSignal): Promise<boolean> {
    const { folder, paths } = this.scope;
    const files = (await findMeshFiles(paths, signal)).map((file) => path.relative(folder, file) || '.');
    const store = new DiskStore();
    const stale = new Set<Source[]>();
    for (const { sources } of [...this.entries.values()]) {
      const stamps = await store.stamps(sources.map((source) => source.path));
      if (sources.some(({ stamp }, k) => stamp !== stamps[k])) stale.add(sources);
    }
    signal?.throwIfAborted();
    const old = this.entries;
    if (stale.size === 0 && files.length === old.size && files.every((file) => old.has(file))) return false;
    this.entries = new Map(
      files.map((file, index) => {
        const kept = old.get(file);
        return [
          file,
          kept && !stale.has(kept.sources) ? { ...kept, index } : { index, row: { file }, sources: [] },
        ];
      }),
    );
    return true;
  }
}
