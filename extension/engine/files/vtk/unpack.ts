// The bytes of a binary array: a header of sizes, and then the data, or its compressed blocks.
import { setImmediate } from 'node:timers/promises';
import zlib from 'node:zlib';
import type { HostCall } from '../../host-call';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, throwIfCancelled, TRUNCATED } from '../refuse';
import { type Element } from './elements';

/** Fills `target`, and returns how many bytes the block holds. */
type Decompressor = (block: Buffer, target: Buffer) => number | Promise<number>;

const DECOMPRESSORS = new Map<string, Decompressor>([
  [
    'vtkZLibDataCompressor',
    // VTK's blocks of 32 KiB take less time to unpack than to hand to another thread.
    (block, target) => {
      // With a byte to spare, one pass finds the end.
      const chunkSize = Math.max(target.length + 1, zlib.constants.Z_MIN_CHUNK);
      return zlib.inflateSync(block, { chunkSize, maxOutputLength: target.length }).copy(target);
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

/** No request to cancel is heard while blocks are unpacked. */
const BYTES_BETWEEN_PAUSES = 4 << 20;

/** From 64 bits to 32. What does not fit becomes the highest value, which is no index. */
function narrow(from: Uint32Array, to: Uint32Array) {
  for (let k = 0; k < to.length; k++) to[k] = from[2 * k + 1] === 0 ? from[2 * k] : 0xffffffff;
}

const wordsOf = ({ buffer, byteOffset, length }: Buffer) => new Uint32Array(buffer, byteOffset, length / 4);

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

  /**
   * `packed` may run on past the array. Indices of 64 bits are most of a large file, so `longIndices` are narrowed
   * block by block, where that can be done.
   */
  async unpack(
    packed: Buffer,
    place: string,
    longIndices: boolean,
  ): Promise<{ bytes: Buffer; narrowed?: boolean }> {
    let at = 0;
    const take = (count: number) =>
      count > packed.length - at
        ? refuse(`${place} ends after ${packed.length} of at least ${at + count} bytes. ${TRUNCATED}`)
        : packed.subarray(at, (at += count));
    const size = () => this.sizeIn(take(this.sizeBytes));
    const { decompress } = this;
    if (!decompress) return { bytes: take(size()) };

    const count = size();
    if (count === 0) return { bytes: packed.subarray(0, 0) };
    const blockBytes = size();
    const lastBytes = size() || blockBytes;
    const total = (count - 1) * blockBytes + lastBytes;
    checkLimit(total, LIMITS.fileBytes, `bytes in ${place} once unpacked`);
    checkLimit((this.unpacked += total), LIMITS.unpackedBytes, 'bytes once unpacked');
    const sizes = take(count * this.sizeBytes);
    const narrowed = longIndices && !this.bigEndian && blockBytes % 8 === 0 && lastBytes % 8 === 0;
    const bytes = Buffer.allocUnsafeSlow(narrowed ? total / 2 : total);
    const wide = Buffer.allocUnsafeSlow(narrowed ? Math.min(total, Math.max(blockBytes, lastBytes)) : 0);
    for (let index = 0, paused = 0; index < count; index++) {
      const block = take(this.sizeIn(sizes.subarray(index * this.sizeBytes)));
      const [start, end] = [index * blockBytes, index + 1 < count ? (index + 1) * blockBytes : total];
      const target = narrowed ? wide.subarray(0, end - start) : bytes.subarray(start, end);
      try {
        if ((await decompress(block, target)) !== target.length)
          throw new Error('it does not unpack to the size that its header gives');
      } catch (error) {
        refuse(`${place} is corrupt in block ${index + 1}: ${briefCause(error)}`);
      }
      if (narrowed) narrow(wordsOf(target), wordsOf(bytes.subarray(start / 2, end / 2)));
      if (end - paused < BYTES_BETWEEN_PAUSES) continue;
      paused = end;
      await setImmediate();
      throwIfCancelled(this.call.signal);
    }
    return { bytes, narrowed };
  }

  private sizeIn(bytes: Buffer): number {
    if (this.sizeBytes === 4) return this.bigEndian ? bytes.readUInt32BE() : bytes.readUInt32LE();
    return Number(this.bigEndian ? bytes.readBigUInt64BE() : bytes.readBigUInt64LE());
  }
}
