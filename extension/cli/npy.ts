// NumPy's array file: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
import { type FileHandle, open, stat } from 'node:fs/promises';
import { count } from './terminal/text';

const magic = Buffer.from('\x93NUMPY', 'latin1');
const longestHeader = 65536;
/** The most that one read, and the most that one array, can take. */
const longestRead = 2 ** 30;
const longestArray = 2 ** 32 - 1;

/** The bytes that come before the values of a little-endian array in C order. */
export function npyHeader(bytesPerValue: number, shape: number[]): Buffer {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '<f${bytesPerValue}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const header = Buffer.alloc(Math.ceil((10 + fields.length + 1) / 64) * 64, ' ');
  header.set([...magic, 1, 0]);
  header.writeUInt16LE(header.length - 10, 8);
  header.write(fields, 10);
  header.write('\n', header.length - 1);
  return header;
}

async function readHeader(file: FileHandle) {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(longestHeader), 0, longestHeader, 0);
  if (!buffer.subarray(0, 6).equals(magic)) throw new Error('is not a .npy file. Write it with numpy.save.');
  const [start, length] = buffer[6] === 1 ? [10, buffer.readUInt16LE(8)] : [12, buffer.readUInt32LE(8)];
  const text = buffer.toString('latin1', start, start + length);
  const field = (name: string, value: string) =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text)?.[1];
  const shape = field('shape', '\\(([\\d\\s,L]*)\\)');
  const order = field('fortran_order', '(True|False)');
  if (start + length > bytesRead || shape === undefined || !order)
    throw new Error('has a damaged .npy header.');
  return {
    type: field('descr', `['"](.*?)['"]`) ?? 'records',
    shape: shape.match(/\d+/g)?.map(Number) ?? [],
    fortranOrder: order === 'True',
    offset: start + length,
  };
}

/** An (n, 3) array of float32 or float64, in either byte order and either layout, as x, y, z triples. */
export async function readPoints(path: string): Promise<Float32Array | Float64Array> {
  // Opening a named pipe would wait for a writer.
  if (!(await stat(path)).isFile()) throw new Error('is a folder, a pipe or a device, not a file.');
  const file = await open(path);
  try {
    const { type, shape, fortranOrder, offset } = await readHeader(file);
    if (!/^[<>=]f[48]$/.test(type))
      throw new Error(`holds '${type}' values, but points are float32 or float64.`);
    if (shape.length !== 2 || shape[1] !== 3) {
      throw new Error(`has shape (${shape.join(', ')}), but points are (n, 3).`);
    }
    const [n] = shape;
    const Values = type.endsWith('4') ? Float32Array : Float64Array;
    const pointBytes = 3 * Values.BYTES_PER_ELEMENT;
    const present = Math.floor(((await file.stat()).size - offset) / pointBytes);
    if (present < n) {
      throw new Error(`ends after ${count(present)} of ${count(n)} points. Is it still being written?`);
    }
    if (n * pointBytes > longestArray) throw new Error('is over the limit of 4 GiB. Split it.');

    let values = new Values(3 * n);
    const bytes = Buffer.from(values.buffer);
    for (let at = 0; at < bytes.length;) {
      const { bytesRead } = await file.read(bytes, at, Math.min(longestRead, bytes.length - at), offset + at);
      if (bytesRead === 0) throw new Error('became shorter while it was read.');
      at += bytesRead;
    }
    if (type === '>f4') bytes.swap32();
    if (type === '>f8') bytes.swap64();
    if (fortranOrder) values = values.map((_, i, columns) => columns[(i % 3) * n + Math.floor(i / 3)]);

    const bad = values.findIndex((x) => !Number.isFinite(x));
    if (bad >= 0)
      throw new Error(`row ${Math.floor(bad / 3)} holds ${values[bad]}, which is not a finite number.`);
    return values;
  } finally {
    await file.close();
  }
}
