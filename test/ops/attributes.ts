import { decode } from 'jpeg-js';
import { PNG } from 'pngjs';

import type { MeshId } from '../../extension/protocol/mesh';
import type { AttributeData, MeshData } from '../../extension/protocol/mesh-data';
import { type Bound, triples } from '../support/engine';
import { type Shape, unwelded } from '../support/shapes';
import { add, type Point, scale } from '../support/vectors';

export const average = (points: Point[]) => scale(points.reduce(add), 1 / points.length);

export const MIDDLE: Point = [1 / 3, 1 / 3, 1 / 3];
export const blend = (rows: number[][], weights: number[]) =>
  rows.map(([x, y, z = 0], k) => scale([x, y, z], weights[k])).reduce(add);

/** A mesh of triangles, and its values corner by corner. */
export async function read(bound: Bound, mesh: MeshId, layout?: 'split') {
  const { data } = await bound.run('toData', { mesh, layout });
  const shape: Shape = { points: triples(data.positions), faces: triples(data.corners) };
  const valuesAt = (name: string, face: number) => {
    const { domain, width, values } = data.attributes.find((attribute) => attribute.name === name);
    return [0, 1, 2].map((k) => {
      const at = { vertex: shape.faces[face][k], corner: 3 * face + k, face }[domain];
      return [...values.subarray(at * width, (at + 1) * width)];
    });
  };
  const cornersOf = (face: number) => shape.faces[face].map((vertex) => shape.points[vertex]);
  const images = [];
  const colourAt = (face: number, weights: Point) => {
    const { color, colorTexture } = data.materials[data.faceMaterials[face]];
    if (colorTexture === undefined) return blend([color], [255]);
    const { mimeType, bytes } = data.textures[colorTexture];
    const image = (images[colorTexture] ??=
      mimeType === 'image/png' ? PNG.sync.read(Buffer.from(bytes)) : decode(bytes));
    const [u, v] = blend(valuesAt('uv', face), weights);
    const [x, y] = [u * image.width - 0.5, (1 - v) * image.height - 0.5].map((at) => Math.max(at, 0));
    const texel = (i: number, j: number) => {
      const at = Math.floor(y + j) * image.width + Math.floor(x + i);
      return [0, 1, 2].map((channel) => image.data[4 * at + channel] ?? 0);
    };
    const row = (j: number) => blend([texel(0, j), texel(1, j)], [1 - (x % 1), x % 1]);
    return blend([row(0), row(1)], [1 - (y % 1), y % 1]);
  };
  return { ...data, shape, valuesAt, cornersOf, colourAt };
}

/** valueAt(point, the face's centroid) on each corner, or on each vertex of an unwelded shape. */
export function painted(
  shape: Shape,
  name: string,
  domain: 'corner' | 'vertex',
  valueAt: (p: Point, centre: Point) => number[],
) {
  const rows = unwelded(shape).points.map((p, i) =>
    valueAt(p, average(shape.faces[Math.floor(i / 3)].map((v) => shape.points[v]))),
  );
  return {
    name,
    domain,
    width: rows[0].length,
    values: new Float32Array(rows.flat()),
  } satisfies AttributeData;
}

export async function loadWith(bound: Pick<Bound, 'run'>, shape: Shape, extras: Partial<MeshData> = {}) {
  const data = {
    positions: new Float32Array(shape.points.flat()),
    corners: new Uint32Array(shape.faces.flat()),
  };
  return (await bound.run('fromData', { data: { ...data, ...extras } })).mesh;
}
