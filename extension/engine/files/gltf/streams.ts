// New buffer views. Accessors whose rows are stored alike share one.
import type { GLTF } from '@gltf-transform/core';
import type { Place } from './accessors';
import { restride } from './components';
import { pack } from './meshopt';

/** A buffer view, with the bytes that the file holds for it. */
export interface StoredView {
  view: GLTF.IBufferView;
  chunks: Uint8Array[];
}

export type Role = 'vertex' | 'index' | 'other';

const TARGETS = { vertex: 34962, index: 34963, other: undefined };

export interface Layout {
  role: Role;
  /** The bytes of one row. */
  size: number;
  /** `kind` keeps unlike values apart, as like ones pack better. */
  meshopt?: { extension: string; mode: string; filter?: string; kind: string };
}

export const padded = (size: number, multiple = 4) => multiple * Math.ceil(size / multiple);

export class Streams {
  private readonly streams = new Map<string, StoredView & { layout: Layout; index: number }>();

  constructor(private readonly views: StoredView[]) {}

  /** Stores the rows, and tells `place` where. */
  add(place: Place, rows: Uint8Array, layout: Layout): void {
    const { role, size, meshopt } = layout;
    const stride = role === 'vertex' ? padded(size) : size;
    const key = JSON.stringify([role, stride, meshopt]);
    if (!this.streams.has(key)) {
      const view = {
        buffer: 0,
        byteLength: 0,
        byteStride: role === 'vertex' ? stride : undefined,
        target: TARGETS[role],
      };
      const stream = { view, chunks: [], layout: { ...layout, size: stride }, index: this.views.length };
      this.streams.set(key, stream);
      this.views.push(stream);
    }
    const { view, chunks, index } = this.streams.get(key)!;
    place.bufferView = index;
    place.byteOffset = view.byteLength || undefined;
    chunks.push(restride(rows, rows.length / size, size, size, stride));
    view.byteLength += chunks.at(-1)!.length;
  }

  async compress(): Promise<void> {
    for (const stream of this.streams.values()) {
      const { view, layout } = stream;
      if (!layout.meshopt) continue;
      const { extension, mode, filter } = layout.meshopt;
      const bytes = await pack(Buffer.concat(stream.chunks), layout.size, mode, extension);
      const count = view.byteLength / layout.size;
      stream.chunks = [bytes];
      view.extensions = {
        [extension]: { buffer: 0, byteLength: bytes.length, byteStride: layout.size, mode, filter, count },
      };
    }
  }
}
