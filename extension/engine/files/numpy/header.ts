// The header of NumPy's array file: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
import { refuse } from '../refuse';

const MAGIC = Buffer.from('\x93NUMPY', 'latin1');
export const LONGEST_HEADER = 65536;

export interface Header {
  /** As NumPy spells it, such as "<f4"; "records" for a structured array. */
  type: string;
  shape: number[];
  fortranOrder: boolean;
  /** Where the values start. */
  offset: number;
}

/** As Python prints it. */
export const shapeText = (shape: number[]): string =>
  `(${shape.length === 1 ? `${shape[0]},` : shape.join(', ')})`;

/** The bytes that come before the values of an array in C order. */
export function npyHeader(type: string, shape: number[]): Buffer {
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': ${shapeText(shape)}, }`;
  const header = Buffer.alloc(Math.ceil((10 + fields.length + 1) / 64) * 64, ' ');
  header.set([...MAGIC, 1, 0]);
  header.writeUInt16LE(header.length - 10, 8);
  header.write(fields, 10);
  header.write('\n', header.length - 1);
  return header;
}

export function parseHeader(bytes: Uint8Array): Header {
  const start = Buffer.from(bytes.subarray(0, LONGEST_HEADER));
  if (!start.subarray(0, 6).equals(MAGIC)) refuse('is not a .npy file. Write it with numpy.save');
  const damaged = () => refuse('has a damaged .npy header');
  if (start.length < 12) damaged();
  const [first, length] = start[6] === 1 ? [10, start.readUInt16LE(8)] : [12, start.readUInt32LE(8)];
  const text = start.toString('latin1', first, first + length);
  const field = (name: string, value: string) =>
    new RegExp(`['"]${name}['"]\\s*:\\s*${value}`).exec(text)?.[1];
  const shape = field('shape', '\\(([\\d\\s,L]*)\\)');
  const order = field('fortran_order', '(True|False)');
  if (first + length > start.length || shape === undefined || !order) return damaged();
  return {
    type: field('descr', `['"](.*?)['"]`) ?? 'records',
    shape: shape.match(/\d+/g)?.map(Number) ?? [],
    fortranOrder: order === 'True',
    offset: first + length,
  };
}
