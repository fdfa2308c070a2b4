// Reads the numbers and packed arrays of USD's binary form.
import { decompressBlock } from 'lz4js';
import { checkLimit, LIMITS } from '../limits';
import { refuse } from '../refuse';

/** LZ4 cannot make more bytes than this of one. */
const MOST_GROWTH = 255;

export class Cursor {
  constructor(
    private readonly file: Buffer,
    public at: number,
  ) {}

  corrupt(what: string): never {
    return refuse(`byte ${this.at}: ${what} is corrupt`);
  }

  bytes(count: number): Buffer {
    if (!(this.at >= 0 && this.at + count <= this.file.length)) this.corrupt('an offset or a size');
    return this.file.subarray(this.at, (this.at += count));
  }

  uint32(): number {
    return this.bytes(4).readUInt32LE();
  }

  /** Of 64 bits. */
  size(): number {
    return Number(this.bytes(8).readBigUInt64LE());
  }

  /** Follows an offset from where it stands. */
  jump(): this {
    this.at += Number(this.bytes(8).readBigInt64LE());
    return this;
  }

  list<Item>(read: () => Item, count = this.size()): Item[] {
    if (count > this.file.length - this.at) this.corrupt('the length of a list');
    return Array.from({ length: count }, read);
  }

  /** At most `most` bytes. Blocks have their own sizes only where there are several. */
  unpacked(most: number): Buffer {
    const packed = new Cursor(this.bytes(this.size()), 0);
    const target = Buffer.alloc(Math.min(most, MOST_GROWTH * packed.file.length, LIMITS.fileBytes));
    const [blocks] = packed.bytes(1);
    let end = 0;
    for (let block = 0; block < Math.max(blocks, 1); block++) {
      const bytes = packed.bytes(blocks > 0 ? packed.uint32() : packed.file.length - 1);
      end = decompressBlock(bytes, target, 0, bytes.length, end);
    }
    return end <= target.length ? target.subarray(0, end) : this.corrupt('a packed array');
  }

  /** Each is a step from the one before. Two bits say whether that is the commonest step, or how wide it is. */
  integers(count: number, width: 4 | 8 = 4): Int32Array | Float64Array {
    checkLimit(count, LIMITS.arrayValues, 'values in one array');
    let at = width + Math.ceil(count / 4);
    const bytes = this.unpacked(at + width * count);
    const signed = (from: number, size: number) => {
      if (from + size > bytes.length) this.corrupt('a packed array');
      return size === 8 ? Number(bytes.readBigInt64LE(from)) : bytes.readIntLE(from, size);
    };
    if (at > bytes.length) this.corrupt('a packed array');
    const commonest = signed(0, width);
    const values = new (width === 4 ? Int32Array : Float64Array)(count);
    for (let k = 0, last = 0; k < count; last = values[k++]) {
      const code = (bytes[width + (k >> 2)] >> (2 * (k & 3))) & 3;
      const size = code && width >> (3 - code);
      values[k] = last + (code ? signed(at, size) : commonest);
      at += size;
    }
    return values;
  }
}
