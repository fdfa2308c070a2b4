import { writeFile } from 'node:fs/promises';
import { FORMATS, hasMeaning } from '../../../protocol/formats';
import type { MeshId } from '../../../protocol/mesh';
import type { AttributeData, MeshData } from '../../../protocol/mesh-data';
import type { Result } from '../../../protocol/operations';
import type { HostCall } from '../../host-call';
import { npyPieces, type NumpyArray, writeNpz } from './arrays';
import { NAMES, OF_FACES } from './names';

const rowsOf = (values: NumpyArray['values'], width: number): NumpyArray => ({
  shape: width === 1 ? [values.length] : [values.length / width, width],
  values,
});

/** A polygon's value for each of the triangles that it is cut into. */
function onTriangles({ values, width }: AttributeData, { faceStarts, corners }: MeshData): Float32Array {
  const faces = faceStarts.length - 1;
  const spread = new Float32Array((corners.length - 2 * faces) * width);
  for (let face = 0, at = 0; face < faces; face++) {
    for (let k = faceStarts[face] + 2; k < faceStarts[face + 1]; k++, at += width)
      spread.set(values.subarray(face * width, (face + 1) * width), at);
  }
  return spread;
}

/** A reader would take a property of one of these names for something else. */
const RESERVED = new Set(
  [NAMES.vertices, NAMES.faces, ...[NAMES.normal, NAMES.color, NAMES.uv].flatMap(Object.values)].flat(),
);

function nameOf(attribute: AttributeData, isAmbiguous: boolean, taken: ReadonlyMap<string, unknown>): string {
  const { name, domain } = attribute;
  if (hasMeaning(attribute)) return NAMES[name as 'normal' | 'color' | 'uv'][domain as 'vertex' | 'face'][0];
  // A slash would make a folder of it for whoever unpacks the archive.
  let own = name.replace(/[/\\\0]/g, '_');
  if (domain === 'face' && (isAmbiguous || taken.has(own)) && !own.startsWith(OF_FACES)) own = OF_FACES + own;
  while (RESERVED.has(own.toLowerCase()) || taken.has(own)) own += '_values';
  return own;
}

export async function writeNpy(call: HostCall, mesh: MeshId, file: string): Promise<void> {
  const { positions } = await call.run<Result<'arrays'>>('arrays', { mesh });
  await writeFile(file, npyPieces(rowsOf(positions, 3)));
}

export async function writeMeshNpz(call: HostCall, mesh: MeshId, file: string): Promise<void> {
  const { positions, triangles } = await call.run<Result<'arrays'>>('arrays', { mesh });
  const { data } = await call.run<Result<'toData'>>('toData', { mesh, layout: 'own' });
  const arrays = new Map([[NAMES.vertices[0], rowsOf(positions, 3)]]);
  // Signed, since PyTorch indexes with nothing else.
  if (triangles.length > 0) arrays.set(NAMES.faces[0], rowsOf(new Int32Array(triangles), 3));
  for (const attribute of data.attributes.filter((one) => FORMATS.npz.holds.attribute(one, false))) {
    const isCut = attribute.domain === 'face' && data.faceStarts.length > 0;
    const values = isCut ? onTriangles(attribute, data) : attribute.values;
    const stored =
      attribute.name === 'color' && attribute.eightBit
        ? Uint8Array.from(values, (value) => Math.round(value * 255))
        : values;
    arrays.set(
      nameOf(attribute, positions.length === triangles.length, arrays),
      rowsOf(stored, attribute.width),
    );
  }
  await writeNpz(file, Object.fromEntries(arrays));
}
