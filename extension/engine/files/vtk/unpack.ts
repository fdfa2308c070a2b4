// The bytes of a binary array: a header of sizes, and then the data, or its compressed blocks.
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import type { HostCall } from '../../host-call';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, throwIfCancelled } from '../refuse';
import { type Element, TRUNCATED } from './elements';

/** Fills `target`, and returns how many bytes the block holds. */
type Decompressor = (block: Buffer, target: Buffer) => Promise<number>;

const inflate = promisify(zlib.inflate);

const DECOMPRESSORS = new Map<string, Decompressor>([
  [
    'vtkZLibDataCompressor',
    async (block, target) => {
      // With a byte to spare, one pass finds the end.
      const chunkSize = Math.max(target.length + 1, zlib.constants.Z_MIN_CHUNK);
      return (await inflate(block, { chunkSize, maxOutputLength: target.length })).copy(target);
    },
  ],
  [
    'vtkLZ4DataCompressor',
    async (block, target) => (await import('lz4js')).decompressBlock(block, target, 0, block.length, 0),
  ],
  [
    'vtkLZMADataCompressor',
    async (block, target) => {
      const { XzReadableStream } = await import('xz-decompress');
      const reader = new XzReadableStream(new Blob([block as Buffer<ArrayBuffer>]).stream()).getReader();
      // The decoder is shared, and only the stream's end or a cancellation frees it.
      for (let size = 0; ;) {
        const { value } = await reader.read();
        if (!value) return size;
        if (size + value.length > target.length) return reader.cancel().then(() => Infinity);
        target.set(value, size);
        size += value.length;
      }
    },
  ],
]);

/** Enough to keep zlib's threads busy with VTK's blocks of 32 KiB. */
const BLOCKS_AT_ONCE = 64;

/** VTK encodes a header apart from its data, so there may be padding in the middle. */
export function fromBase64(text: Buffer, place: string): Buffer {
  checkLimit(text.length, LIMITS.textBytes, `characters in ${place}`);
  const bytes = Buffer.allocUnsafe(Math.ceil(text.length / 4) * 3);
  let size = 0;
  for (let at = 0, end; at < text.length; at = end) {
    end = text.indexOf('=', at) + 1 || text.length;
    size += bytes.write(text.toString('latin1', at, end), size, 'base64');
  }
  return bytes.subarray(0, size);
}

export class Unpacker {
  readonly bigEndian: boolean;
  private readonly sizeBytes: number;
  private readonly decompress?: Decompressor;
  private unpacked = 0;

  constructor(
    private readonly call: HostCall,
    { attributes: { byte_order, header_type, compressor } }: Element,
  ) {
    this.bigEndian = byte_order === 'BigEndian';
    this.sizeBytes = header_type === 'UInt64' ? 8 : 4;
    if (compressor) {
      this.decompress =
        DECOMPRESSORS.get(compressor) ??
        refuse(`is compressed by ${quoted(compressor)}, which is not read. Save it with zlib, LZ4 or LZMA`);
    }
  }

  /** `packed` may run on past the array. */
  async unpack(packed: Buffer, place: string): Promise<Buffer> {
    let at = 0;
    const take = (count: number) =>
      count > packed.length - at
        ? refuse(`${place} ends after ${packed.length} of at least ${at + count} bytes. ${TRUNCATED}`)
        : packed.subarray(at, (at += count));
    const size = () => this.sizeIn(take(this.sizeBytes));
    const { decompress } = this;
    if (!decompress) return take(size());

    const count = size();
    if (count === 0) return packed.subarray(0, 0);
    const blockBytes = size();
    const total = (count - 1) * blockBytes + (size() || blockBytes);
    checkLimit(total, LIMITS.fileBytes, `bytes in ${place} once unpacked`);
    checkLimit((this.unpacked += total), LIMITS.unpackedBytes, 'bytes once unpacked');
    const sizes = take(count * this.sizeBytes);
    const bytes = Buffer.allocUnsafe(total);
    const unpackBlock = async (index: number) => {
      const block = take(this.sizeIn(sizes.subarray(index * this.sizeBytes)));
      const target = bytes.subarray(index * blockBytes, index + 1 < count ? (index + 1) * blockBytes : total);
      const corrupt = (cause: string) => refuse(`${place} is corrupt in block ${index + 1}: ${cause}`);
      const found = await decompress(block, target).catch((error) => corrupt(briefCause(error)));
      if (found !== target.length) corrupt('it does not unpack to the size that its header gives');
    };
    for (let first = 0; first < count; first += BLOCKS_AT_ONCE) {
      const length = Math.min(BLOCKS_AT_ONCE, count - first);
      const outcomes = await Promise.allSettled(Array.from({ length }, (_, k) => unpackBlock(first + k)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      // LZ4 and LZMA never leave this thread, so a request to cancel would not be heard.
      await setImmediate();
      throwIfCancelled(this.call.signal);
    }
    return bytes;
  }

  private sizeIn(bytes: Buffer): number {
    if (this.sizeBytes === 4) return this.bigEndian ? bytes.readUInt32BE() : bytes.readUInt32LE();
    return Number(this.bigEndian ? bytes.readBigUInt64BE() : bytes.readBigUInt64LE());
  }
}
