// VTP and VTU files, as zlib in base64 within the XML: the form that most other readers take.
import { writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import type { MeshId } from '../../../protocol/mesh';
import type { HostCall } from '../../host-call';
import { DECLARATION, escape } from '../3mf/xml';
import { bufferOf } from '../bytes';
import { throwIfCancelled } from '../refuse';
import { CELL_LISTS, PART_FIELD, partArrayName } from './names';

type Values =
  Float32Array | Float64Array | Uint32Array | Int32Array | Uint16Array | Int16Array | Uint8Array | Int8Array;

interface Field {
  name: string;
  onCells: boolean;
  width: number;
  values: Values;
  /** What VTK is to take it as. */
  role?: string;
}

interface VtkArrays {
  positions: Float32Array | Float64Array;
  corners: Uint32Array;
  faceStarts: Uint32Array;
  faceParts: Uint32Array;
  fields: Field[];
}

const MEANINGS = new Map([
  ['normal', { name: 'Normals', role: 'Normals' }],
  ['uv', { name: 'TCoords', role: 'TCoords' }],
  ['color', { name: 'RGBA' }],
]);
const CELL_TYPES = { vertex: 1, triangle: 5, polygon: 7, quad: 9 };

const BLOCK_BYTES = 1 << 20;
/** Three bytes make four characters, so pieces of this size need no padding. */
const BASE64_BYTES = 3 << 20;

const deflate = promisify(zlib.deflate);

async function* dataArray(call: HostCall, name: string, values: Values, width = 1): AsyncGenerator<string> {
  const bytes = bufferOf(values);
  const blocks = await Promise.all(
    Array.from({ length: Math.ceil(bytes.length / BLOCK_BYTES) }, (_, k) =>
      deflate(bytes.subarray(k * BLOCK_BYTES, (k + 1) * BLOCK_BYTES), { level: zlib.constants.Z_BEST_SPEED }),
    ),
  );
  throwIfCancelled(call.signal);
  const lastBytes = bytes.length - (blocks.length - 1) * BLOCK_BYTES;
  const header = Uint32Array.from([
    blocks.length,
    BLOCK_BYTES,
    lastBytes,
    ...blocks.map(({ length }) => length),
  ]);
  const type = values[Symbol.toStringTag].replace('Array', '').replace('Uint', 'UInt');
  const components = width > 1 ? ` NumberOfComponents="${width}"` : '';
  yield `<DataArray type="${type}" Name="${escape(name)}"${components} format="binary">`;
  yield Buffer.from(header.buffer).toString('base64');
  const packed = Buffer.concat(blocks);
  for (let at = 0; at < packed.length; at += BASE64_BYTES)
    yield packed.toString('base64', at, at + BASE64_BYTES);
  yield '</DataArray>\n';
}

/** With distinct names. A viewer starts with the first field of one value as its colours, or else with RGBA. */
function fieldsOf({ fields, faceParts }: VtkArrays): Field[] {
  const parts =
    faceParts.length > 0 ? [{ name: PART_FIELD, onCells: true, width: 1, values: signed(faceParts) }] : [];
  const meant = fields.flatMap((field) =>
    MEANINGS.has(field.name) ? { ...field, ...MEANINGS.get(field.name) } : [],
  );
  const own = fields.filter(({ name }) => !MEANINGS.has(name));
  const shown = own.find(({ width }) => width === 1) ?? meant.find(({ name }) => name === 'RGBA');
  const taken = new Set<string>();
  return [...meant, ...parts, ...own].map((field) => {
    let name = field.name;
    while (taken.has(escape(name))) name += '_';
    taken.add(escape(name));
    return { ...field, name, ...(field === shown && { role: 'Scalars' }) };
  });
}

/** Not all readers take indices without a sign. No array is long enough for one to change. */
const signed = ({ buffer, byteOffset, length }: Uint32Array) => new Int32Array(buffer, byteOffset, length);

/** A cloud has a cell for each point, without which VTK draws nothing. */
function cellsOf({ positions, corners, faceStarts }: VtkArrays) {
  const isCloud = corners.length === 0;
  const connectivity = isCloud
    ? new Int32Array(positions.length / 3).map((_, point) => point)
    : signed(corners);
  const size = isCloud ? 1 : 3;
  const offsets =
    faceStarts.length > 0
      ? signed(faceStarts.subarray(1))
      : new Int32Array(connectivity.length / size).map((_, cell) => (cell + 1) * size);
  const types = new Uint8Array(offsets.length).map((_, cell) => {
    const own = offsets[cell] - (cell > 0 ? offsets[cell - 1] : 0);
    return isCloud
      ? CELL_TYPES.vertex
      : own === 3
        ? CELL_TYPES.triangle
        : own === 4
          ? CELL_TYPES.quad
          : CELL_TYPES.polygon;
  });
  return { isCloud, connectivity, offsets, types };
}

interface Writing {
  mesh: MeshId;
  parts: string[];
  format: 'vtp' | 'vtu';
}

async function* textOf(call: HostCall, { mesh, parts, format }: Writing): AsyncGenerator<string> {
  const arrays = await call.run<VtkArrays>('vtkArrays', { mesh });
  const { isCloud, connectivity, offsets, types } = cellsOf(arrays);
  const dataset = format === 'vtp' ? 'PolyData' : 'UnstructuredGrid';
  const list = format === 'vtu' ? 'Cells' : isCloud ? 'Verts' : 'Polys';
  yield `${DECLARATION}\n<VTKFile type="${dataset}" version="0.1" byte_order="LittleEndian" header_type="UInt32" compressor="vtkZLibDataCompressor">\n<${dataset}>\n`;
  if (arrays.faceParts.length > 0) {
    const named = parts.map(
      (part, index) =>
        `<DataArray type="Int32" Name="${escape(partArrayName(index, part))}" NumberOfTuples="1" format="ascii">${index}</DataArray>\n`,
    );
    yield `<FieldData>\n${named.join('')}</FieldData>\n`;
  }
  const counts = CELL_LISTS[dataset].map(
    (name) => ` NumberOf${name}="${name === list ? offsets.length : 0}"`,
  );
  yield `<Piece NumberOfPoints="${arrays.positions.length / 3}"${counts.join('')}>\n`;
  const fields = fieldsOf(arrays);
  for (const group of ['PointData', 'CellData']) {
    const own = fields.filter(({ onCells }) => onCells === (group === 'CellData'));
    yield `<${group}${own.map(({ name, role }) => (role ? ` ${role}="${escape(name)}"` : '')).join('')}>\n`;
    for (const { name, values, width } of own) yield* dataArray(call, name, values, width);
    yield `</${group}>\n`;
  }
  yield '<Points>\n';
  yield* dataArray(call, 'Points', arrays.positions, 3);
  yield `</Points>\n<${list}>\n`;
  yield* dataArray(call, 'connectivity', connectivity);
  yield* dataArray(call, 'offsets', offsets);
  if (format === 'vtu') yield* dataArray(call, 'types', types);
  yield `</${list}>\n</Piece>\n</${dataset}>\n</VTKFile>\n`;
}

export const writeVtkXml = (call: HostCall, writing: Writing, file: string): Promise<void> =>
  writeFile(file, textOf(call, writing));
