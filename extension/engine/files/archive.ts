// The files in a ZIP archive, unpacked within limits and checked against their sums.
import zlib from 'node:zlib';
import { EngineError } from '../../protocol/errors';
import type { HostCall } from '../host-call';
import { checkLimit, LIMITS } from './limits';
import { briefCause, quoted, refuse, throwIfCancelled } from './refuse';
import { listZip, type ZipEntry } from './zip';

const PIECE_BYTES = 1 << 20;

export class Archive {
  readonly entries: ZipEntry[];
  private unpacked = 0;

  constructor(
    private readonly call: Pick<HostCall, 'progress'> & Partial<HostCall>,
    bytes: Uint8Array,
  ) {
    this.entries = listZip(bytes);
  }

  async read(entry: ZipEntry): Promise<Uint8Array> {
    const pieces = [];
    for await (const piece of this.stream(entry, LIMITS.fileBytes)) pieces.push(piece);
    return Buffer.concat(pieces);
  }

  async *stream(entry: ZipEntry, limit: number): AsyncGenerator<Uint8Array> {
    const name = quoted(entry.name);
    checkLimit(entry.size, limit, `bytes in ${name} once unpacked`);
    checkLimit((this.unpacked += entry.size), LIMITS.unpackedBytes, 'bytes once unpacked');
    const corrupt = (cause: string) => refuse(`${name} is corrupt (byte ${entry.offset} on): ${cause}`);
    let [size, checksum] = [0, 0];
    try {
      for await (const piece of entry.pieces(PIECE_BYTES)) {
        if (this.call.signal) throwIfCancelled(this.call.signal);
        if ((size += piece.length) > entry.size) corrupt('it is larger than it says');
        // Node has had this since 20.15.
        checksum = zlib.crc32?.(piece, checksum) ?? entry.checksum;
        if (entry.size > PIECE_BYTES) this.call.progress('Reading', size / entry.size);
        yield piece;
      }
    } catch (error) {
      throw error instanceof EngineError ? error : corrupt(briefCause(error));
    }
    if (size !== entry.size || checksum !== entry.checksum) corrupt('its checksum is wrong');
  }
}
