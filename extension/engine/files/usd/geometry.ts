import type { AttributeData } from '../../../protocol/mesh-data';
import { quoted, refuse } from '../refuse';
import { turnOver } from '../scene';
import type { SceneBuilder, Shape } from '../scenes/builder';
import { type Channel, checkedCorners, checkedPositions, facesAtCorners, gathered } from '../scenes/values';
import { toSrgb } from '../srgb';
import { asText } from './layer';
import type { Prim } from './prim';
import { primitiveOf } from './primitives';

function polygonsOf(prim: Prim) {
  if (prim.type === 'Mesh' || prim.type === 'Points') {
    const [points = [], sizes = [], indices = []] = ['points', 'faceVertexCounts', 'faceVertexIndices'].map(
      (name) => prim.numbers(name),
    );
    return { points, sizes, indices };
  }
  const shape = primitiveOf(prim);
  return (
    shape && {
      points: shape.points.flat(),
      sizes: shape.faces.map((face) => face.length),
      indices: shape.faces.flat(),
    }
  );
}

function uvNameOf(scene: SceneBuilder, prim: Prim, wanted: string | undefined): string {
  const sets = prim.properties.filter(
    (name) =>
      name.startsWith('primvars:') &&
      /^(texCoord2.|float2)\[/.test(asText(prim.field('typeName', name)) ?? ''),
  );
  if (sets.length > 1) scene.leaveOut('further sets of UVs or colours');
  return (
    [`primvars:${wanted}`, 'primvars:st'].find((name) => sets.includes(name)) ??
    sets[0] ??
    `primvars:${wanted ?? 'st'}`
  );
}

function withoutFaces(shape: Shape, faceOfCorner: Uint32Array, dropped: Set<number>): Shape {
  const keeps = (corner: number) => !dropped.has(faceOfCorner[Math.floor(corner)]);
  const starts = [0];
  const faceMaterials = shape.faceMaterials.filter(
    (_, face) =>
      !dropped.has(face) && starts.push(starts.at(-1)! + shape.faceStarts[face + 1] - shape.faceStarts[face]),
  );
  return {
    positions: shape.positions,
    corners: shape.corners.filter((_, corner) => keeps(corner)),
    faceStarts: Uint32Array.from(starts),
    faceMaterials,
    attributes: shape.attributes.map((each) => ({
      ...each,
      values: each.values.filter((_, at) => keeps(at / each.width)),
    })),
  };
}

export interface Dress {
  /** Its subsets with materials, which have the slots after the first. */
  subsets: Prim[];
  /** The set of UVs that its textures ask for. */
  uvSet?: string;
  /** Its own colours stand in for a material, where it has none. */
  isBare: boolean;
}

/** Undefined for a prim that is no surface or cloud. */
export function shapeOf(
  scene: SceneBuilder,
  prim: Prim,
  { subsets, uvSet, isBare }: Dress,
): Shape | undefined {
  const polygons = polygonsOf(prim);
  if (!polygons) return undefined;
  const { points, sizes, indices } = polygons;
  const positions = checkedPositions(points);
  const corners = checkedCorners(indices, positions.length / 3);
  const faceStarts = new Uint32Array(sizes.length + 1);
  let total = 0;
  sizes.forEach((size, face) => (faceStarts[face + 1] = total += size < 0 ? NaN : size));
  if (total !== corners.length)
    refuse(`its faces have ${total} corners, and it has indices for ${corners.length}`);
  const isCloud = corners.length === 0;
  const faces = facesAtCorners(faceStarts);

  const vertexOf = (corner: number) => (isCloud ? corner : corners[corner]);
  const places = new Map([
    ['constant', () => 0],
    ['uniform', (corner: number) => faces[corner] ?? 0],
    ['vertex', vertexOf],
    ['varying', vertexOf],
    ['faceVarying', (corner: number) => corner],
  ]);
  const channel = (name: Channel, property: string, stride: number): AttributeData[] => {
    const holder = property === 'normals' ? prim : prim.holderOf(property);
    const [given, rows] = [holder.numbers(property), holder.numbers(`${property}:indices`)];
    if (!given?.length) return [];
    const values = name === 'color' ? given.map((value) => toSrgb(value, 0)) : given;
    const spread =
      asText(holder.field('interpolation', property)) ?? (property === 'normals' ? 'vertex' : 'constant');
    const placeOf = places.get(spread) ?? refuse(`its ${property} is interpolated ${quoted(spread)}`);
    const rowOf = rows ? (corner: number) => rows[placeOf(corner)] : placeOf;
    const count = isCloud ? positions.length / 3 : corners.length;
    return [{ ...gathered(name, count, rowOf, values, stride), domain: isCloud ? 'vertex' : 'corner' }];
  };
  const attributes = [
    ...channel(
      'normal',
      prim.holderOf('primvars:normals').sourceOf('primvars:normals') ? 'primvars:normals' : 'normals',
      3,
    ),
    ...channel('uv', uvNameOf(scene, prim, uvSet), 2),
    ...(isBare ? channel('color', 'primvars:displayColor', 3) : []),
  ];
  if (prim.text('orientation') === 'leftHanded' && !isCloud) {
    turnOver(corners, 1, faceStarts);
    for (const { values, width } of attributes) turnOver(values, width, faceStarts);
  }

  const faceMaterials = new Uint32Array(sizes.length);
  subsets.forEach((subset, slot) =>
    subset.numbers('indices')?.forEach((face) => (faceMaterials[face] = slot + 1)),
  );
  if (prim.type === 'Mesh' && !['none', 'bilinear'].includes(prim.text('subdivisionScheme') ?? ''))
    scene.leaveOut('subdivision');
  const shape = { positions, corners, faceStarts, faceMaterials, attributes };
  const holes = new Set(prim.numbers('holeIndices'));
  return holes.size > 0 && !isCloud ? withoutFaces(shape, faces, holes) : shape;
}
