// Query points, which may be more than the readers of meshes hold at once.
import { open, stat } from 'node:fs/promises';
import { LONGEST_HEADER, parseHeader } from '../engine/files/numpy/header';
import { count } from './terminal/text';

/** The most that one read, and the most that one array, can take. */
const longestRead = 2 ** 30;
const longestArray = 2 ** 32 - 1;

/** An (n, 3) array of float32 or float64, in either byte order and either layout, as x, y, z triples. */
export async function readPoints(path: string): Promise<Float32Array | Float64Array> {
  // Opening a named pipe would wait for a writer.
  if (!(await stat(path)).isFile()) throw new Error('is a folder, a pipe or a device, not a file.');
  const file = await open(path);
  try {
    const start = await file.read(Buffer.alloc(LONGEST_HEADER), 0, LONGEST_HEADER, 0);
    const header = parseHeader(start.buffer.subarray(0, start.bytesRead));
    const { type, shape, offset } = header;
    if (!/^[<>=]f[48]$/.test(type))
      throw new Error(`holds '${type}' values, but points are float32 or float64.`);
    if (shape.length !== 2 || shape[1] !== 3) {
      throw new Error(`has shape (${shape.join(', ')}), but points are (n, 3).`);
    }
    const [n] = shape;
    const pointBytes = 3 * Number(type[2]);
    const present = Math.floor(((await file.stat()).size - offset) / pointBytes);
    if (present < n) {
      throw new Error(`ends after ${count(present)} of ${count(n)} points. Is it still being written?`);
    }
    if (n * pointBytes > longestArray) throw new Error('is over the limit of 4 GiB. Split it.');

    const bytes = new Uint8Array(n * pointBytes);
    for (let at = 0; at < bytes.length;) {
      const { bytesRead } = await file.read(bytes, at, Math.min(longestRead, bytes.length - at), offset + at);
      if (bytesRead === 0) throw new Error('became shorter while it was read.');
      at += bytesRead;
    }
    const { decodeArray } = await import('../engine/files/numpy/arrays');
    const values = decodeArray(header, bytes.buffer).values as Float32Array | Float64Array;

    const bad = values.findIndex((x) => !Number.isFinite(x));
    if (bad >= 0)
      throw new Error(`row ${Math.floor(bad / 3)} holds ${values[bad]}, which is not a finite number.`);
    return values;
  } finally {
    await file.close();
  }
}
