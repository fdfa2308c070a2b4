import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../lib/shell';
import type { Surface } from './surface';

export const samplePath = path.join(root, 'media/sample.ply');

/** Binary PLY with vertex colours. Written here so that the sample does not wait for the addon. */
function toPly({ points, triangles }: Surface): Buffer {
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    'comment The Mesh Lens sample, flawed on purpose',
    `element vertex ${points.length}`,
    ...['x', 'y', 'z'].map((name) => `property float ${name}`),
    ...['red', 'green', 'blue'].map((name) => `property uchar ${name}`),
    `element face ${triangles.length}`,
    'property list uchar int vertex_indices',
    'end_header\n',
  ].join('\n');
  const bytes = Buffer.alloc(header.length + 15 * points.length + 13 * triangles.length);
  let at = bytes.write(header);
  for (const { position, colour } of points) {
    for (const coordinate of position) at = bytes.writeFloatLE(coordinate, at);
    at = bytes.writeUIntBE(colour.getHex(), at, 3);
  }
  for (const triangle of triangles) {
    at = bytes.writeUInt8(3, at);
    for (const vertex of triangle) at = bytes.writeInt32LE(vertex, at);
  }
  return bytes;
}

export function writeSample(surface: Surface): void {
  mkdirSync(path.dirname(samplePath), { recursive: true });
  writeFileSync(samplePath, toPly(surface));
}
