// The central directory of a ZIP archive (PKWARE's APPNOTE, 4.3). fflate can stream only by the local headers, which
// slicers leave without sizes, so the parts are found here and inflated by Node.
import { createInflateRaw } from 'node:zlib';
import { bufferOf } from './bytes';
import { checkLimit, LIMITS } from './limits';
import { quoted, refuse, truncated } from './refuse';

export interface ZipEntry {
  name: string;
  /** Once unpacked. */
  size: number;
  checksum: number;
  offset: number;
  /** As it lies in the archive. */
  packed(): { method: number; bytes: Uint8Array };
  pieces(bytes: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

const [STORED, DEFLATED] = [0, 8];
/** In a 32-bit field, says that the value is in a ZIP64 one. */
const ELSEWHERE = 0xffffffff;

function findDirectory(zip: Buffer): { count: number; offset: number } {
  const end = zip.lastIndexOf('PK\x05\x06', -22, 'latin1');
  if (end < 0 || end < zip.length - 22 - 0xffff) {
    truncated(`at byte ${zip.length}, before the directory of its ZIP archive`);
  }
  if (end < 20 || zip.toString('latin1', end - 20, end - 16) !== 'PK\x06\x07') {
    return { count: zip.readUInt16LE(end + 10), offset: zip.readUInt32LE(end + 16) };
  }
  const record = Number(zip.readBigUInt64LE(end - 12));
  return {
    count: Number(zip.readBigUInt64LE(record + 32)),
    offset: Number(zip.readBigUInt64LE(record + 48)),
  };
}

function* widerValues(extra: Buffer): Generator<number, never> {
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  for (at += 4; ; at += 8) yield Number(extra.readBigUInt64LE(at));
}

function entryAt(zip: Buffer, at: number): ZipEntry {
  const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
  const name = zip.toString('utf8', at + 46, nameEnd);
  const wider = widerValues(zip.subarray(nameEnd, nameEnd + zip.readUInt16LE(at + 30)));
  const [size, packedSize, offset] = [24, 20, 42]
    .map((field) => zip.readUInt32LE(at + field))
    .map((value) => (value === ELSEWHERE ? wider.next().value : value));

  const asPacked = () => {
    const method = zip.readUInt16LE(at + 10);
    if (zip.readUInt16LE(at + 8) & 1) refuse(`${quoted(name)} is encrypted`);
    if (method !== STORED && method !== DEFLATED)
      refuse(`${quoted(name)} is packed by ZIP method ${method}, and only Deflate is read`);
    const start = offset + 30 + zip.readUInt16LE(offset + 26) + zip.readUInt16LE(offset + 28);
    return { method, bytes: zip.subarray(start, start + packedSize) };
  };
  const pieces = (bytes: number) => {
    const { method, bytes: packed } = asPacked();
    if (method === DEFLATED) return createInflateRaw({ chunkSize: bytes }).end(packed);
    return Array.from({ length: Math.ceil(packed.length / bytes) }, (_, piece) =>
      packed.subarray(piece * bytes, (piece + 1) * bytes),
    );
  };
  return { name, size, checksum: zip.readUInt32LE(at + 16), offset, packed: asPacked, pieces };
}

export function listZip(bytes: Uint8Array): ZipEntry[] {
  const zip = bufferOf(bytes);
  const entries: ZipEntry[] = [];
  let at = zip.length;
  const corrupt = () => refuse(`byte ${at}: the directory of its ZIP archive is corrupt`);
  try {
    const { count, offset } = findDirectory(zip);
    checkLimit(count, LIMITS.instances, 'files in its ZIP archive');
    for (
      at = offset;
      entries.length < count;
      at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32)
    ) {
      if (zip.toString('latin1', at, at + 4) !== 'PK\x01\x02') corrupt();
      entries.push(entryAt(zip, at));
    }
  } catch (error) {
    throw error instanceof RangeError ? corrupt() : error;
  }
  return entries;
}
