// VTP and VTU files. Their arrays are unpacked here, and native/io/vtk makes a mesh of them.
import type { MeshInfo } from '../../../protocol/mesh';
import type { HostCall } from '../../host-call';
import { bufferOf } from '../bytes';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse } from '../refuse';
import { type Element, isArray, parseElements, type VtkFile } from './elements';
import { CELL_LISTS, PART_ARRAY } from './names';
import { fromBase64, Unpacker } from './unpack';

const NUMBER_TYPE = /^(U?Int(8|16|32|64)|Float(32|64)|Bit)$/;
const ROLES = ['Normals', 'TCoords', 'Scalars', 'Vectors'];

interface UnpackedArray {
  /** For messages. */
  place: string;
  type: string;
  bytes: Uint8Array;
  /** The bytes are numbers in text. */
  text: boolean;
  bigEndian: boolean;
  /** How many bits the bytes are, if they are that. */
  bits?: number;
}

const childrenNamed = (parent: Element | undefined, name: string) =>
  parent?.children.filter((child) => child.name === name) ?? [];
const arraysIn = (parent: Element, name: string) =>
  childrenNamed(parent, name).flatMap(({ children }) => children.filter(isArray));
const nameOf = ({ attributes }: Element) => attributes.Name ?? '';
const holdsNumbers = ({ attributes }: Element) => NUMBER_TYPE.test(attributes.type ?? '');

function countIn({ attributes, start }: Element, name: string, unsaid = 0): number {
  const text = attributes[name]?.trim();
  if (!text) return unsaid;
  return /^\d{1,15}$/.test(text)
    ? Number(text)
    : refuse(`byte ${start}: ${name} is ${quoted(text)}, not a count`);
}

function offsetsUnder(element: Element): number[] {
  return isArray(element) ? [countIn(element, 'offset')] : element.children.flatMap(offsetsUnder);
}

class PieceReader {
  readonly unread = new Set<string>();
  private readonly unpacker: Unpacker;
  /** Where each appended array ends, by where it starts. */
  private readonly ends: Map<number, number | undefined>;
  private taken = 0;

  constructor(
    private readonly call: HostCall,
    private readonly file: VtkFile,
    private readonly fileBytes: number,
  ) {
    this.unpacker = new Unpacker(call, file.root);
    const offsets = offsetsUnder(file.root).sort((a, b) => a - b);
    this.ends = new Map(offsets.map((offset, k) => [offset, offsets[k + 1]]));
  }

  async read(piece: Element, lists: string[]) {
    const pointCount = countIn(piece, 'NumberOfPoints');
    const [points] = pointCount > 0 ? arraysIn(piece, 'Points') : [];
    const cells: Record<string, { count: number; arrays: Record<string, UnpackedArray> }> = {};
    let cellCount = 0;
    for (const list of lists) {
      const count = countIn(piece, `NumberOf${list}`);
      const arrays: [string, UnpackedArray][] = [];
      for (const array of count > 0 ? arraysIn(piece, list) : [])
        arrays.push([nameOf(array), await this.unpack(array, { indices: true })]);
      cells[list] = { count, arrays: Object.fromEntries(arrays) };
      cellCount += count;
    }
    return {
      pointCount,
      points: points && (await this.unpack(points)),
      ...cells,
      fields: [
        ...(await this.fields(piece, 'PointData', pointCount)),
        ...(await this.fields(piece, 'CellData', cellCount)),
      ],
    };
  }

  private async fields(piece: Element, group: 'PointData' | 'CellData', rows: number) {
    const fields = [];
    const roles = childrenNamed(piece, group)[0]?.attributes;
    const arrays = rows > 0 ? arraysIn(piece, group) : [];
    checkLimit(arrays.length, LIMITS.fields, 'fields');
    for (const array of arrays) {
      const name = nameOf(array);
      if (!holdsNumbers(array)) {
        this.unread.add(name);
        continue;
      }
      const width = countIn(array, 'NumberOfComponents', 1);
      const role = ROLES.find((candidate) => roles[candidate] === name) ?? '';
      fields.push({
        name,
        width,
        role,
        onCells: group === 'CellData',
        ...(await this.unpack(array, { count: rows * width })),
      });
    }
    return fields;
  }

  /** `count` is a field's number of values. */
  private async unpack(array: Element, { count = 0, indices = false } = {}): Promise<UnpackedArray> {
    const { type = '', format = array.attributes.Format ?? 'ascii' } = array.attributes;
    const place = `the array ${nameOf(array) && `${quoted(nameOf(array))} `}at byte ${array.start}`;
    if (!holdsNumbers(array)) refuse(`${place} has the type ${quoted(type)}, which is not a type of number`);
    const encoding = format.toLowerCase();
    const text = encoding === 'ascii';
    const packed = this.packed(array, encoding, place);
    // Many arrays may name the same offset.
    checkLimit((this.taken += packed.length), LIMITS.unpackedBytes, 'bytes once unpacked');
    const { bytes, narrowed = false } = text
      ? { bytes: packed }
      : await this.unpacker.unpack(packed, place, indices && type.endsWith('Int64'));
    this.call.progress('Reading', Math.min(1, this.taken / this.fileBytes));
    const { bigEndian } = this.unpacker;
    return {
      place,
      bytes,
      text,
      bigEndian,
      ...(type === 'Bit' ? { type: 'UInt8', bits: count } : { type: narrowed ? 'UInt32' : type }),
    };
  }

  private packed(array: Element, encoding: string, place: string): Buffer {
    if (encoding === 'ascii' || encoding === 'binary') {
      const content = array.content.length === 1 ? array.content[0] : Buffer.concat(array.content);
      return encoding === 'ascii' ? content : fromBase64(content, place);
    }
    if (encoding !== 'appended')
      refuse(`${place} has the format ${quoted(encoding)}, not ascii, binary or appended`);
    const { bytes, base64 } =
      this.file.appended ?? refuse(`${place} is appended, but there is no <AppendedData>`);
    const offset = countIn(array, 'offset');
    const own = bytes.subarray(offset, this.ends.get(offset));
    if (!base64) return own;
    const end = own.indexOf('<');
    return fromBase64(end < 0 ? own : own.subarray(0, end), place);
  }
}

function datasetOf(root: Element): keyof typeof CELL_LISTS {
  const { type = '' } = root.attributes;
  if (root.name !== 'VTKFile') refuse(`is XML, but starts with ${quoted(root.name)}, not VTKFile`);
  if (type === 'PolyData' || type === 'UnstructuredGrid') return type;
  return refuse(
    /^P[A-Z]|Collection|MultiBlock|Partitioned/.test(type)
      ? 'only lists other VTK files. Open one of those'
      : `holds VTK data of the type ${quoted(type)}, which is not read. Save it as VTU or legacy VTK`,
  );
}

export async function readVtkXml(call: HostCall, bytes: Uint8Array) {
  const file = parseElements(bufferOf(bytes));
  const type = datasetOf(file.root);
  const dataset = childrenNamed(file.root, type)[0] ?? refuse(`has no <${type}> element`);
  const reader = new PieceReader(call, file, bytes.length);
  const pieces = [];
  for (const piece of childrenNamed(dataset, 'Piece'))
    pieces.push(await reader.read(piece, CELL_LISTS[type]));

  const parts: string[] = [];
  for (const name of arraysIn(dataset, 'FieldData').map(nameOf)) {
    const [, index, part] = PART_ARRAY.exec(name) ?? [];
    if (Number(index) === parts.length) parts.push(part);
    else reader.unread.add(name);
  }
  const params = { pieces, parts, unread: [...reader.unread] };
  return call.run<{ mesh: MeshInfo; colourBy?: string }>('readVtkPieces', params);
}
