import { NO_MATERIAL } from '../../../protocol/mesh-data';
import { quoted, refuse } from '../refuse';
import type { SceneBuilder, Shape } from '../scenes/builder';
import {
  type Channel,
  checkedCorners,
  checkedPositions,
  facesAtCorners,
  gathered,
  WIDTHS,
} from '../scenes/values';
import { arrayOf, childOf, type FbxRecord, textOf } from './records';

const LAYERS: Record<Channel, { element: string; values: string; indices: string }> = {
  normal: { element: 'LayerElementNormal', values: 'Normals', indices: 'NormalsIndex' },
  uv: { element: 'LayerElementUV', values: 'UV', indices: 'UVIndex' },
  color: { element: 'LayerElementColor', values: 'Colors', indices: 'ColorIndex' },
};

export function shapeOf(scene: SceneBuilder, geometry: FbxRecord): Shape {
  const positions = checkedPositions(arrayOf(geometry, 'Vertices') ?? []);
  // A polygon's last index has its bits inverted.
  const indices = Int32Array.from(arrayOf(geometry, 'PolygonVertexIndex') ?? []);
  const starts = [0];
  indices.forEach((index, at) => (index < 0 || at === indices.length - 1) && starts.push(at + 1));
  const faceStarts = Uint32Array.from(starts);
  const corners = checkedCorners(
    indices.map((index) => (index < 0 ? ~index : index)),
    positions.length / 3,
  );
  const faces = facesAtCorners(faceStarts);

  const mappings: Record<string, (corner: number) => number> = {
    ByPolygonVertex: (corner) => corner,
    ByVertice: (corner) => corners[corner],
    ByVertex: (corner) => corners[corner],
    ByPolygon: (corner) => faces[corner],
    AllSame: () => 0,
  };
  const attributes = (Object.keys(LAYERS) as Channel[]).flatMap((name) => {
    const [layer, further] = geometry.children.filter((child) => child.name === LAYERS[name].element);
    const values = arrayOf(layer, LAYERS[name].values);
    if (!values?.length || corners.length === 0) return [];
    if (further) scene.leaveOut('further sets of UVs or colours');
    const mapping = textOf(layer, 'MappingInformationType');
    const placeOf = mappings[mapping] ?? refuse(`its ${LAYERS[name].values} are mapped ${quoted(mapping)}`);
    const rows =
      textOf(layer, 'ReferenceInformationType') === 'Direct'
        ? undefined
        : arrayOf(layer, LAYERS[name].indices);
    return gathered(
      name,
      corners.length,
      rows ? (corner) => rows[placeOf(corner)] : placeOf,
      values,
      WIDTHS[name],
    );
  });

  const layer = childOf(geometry, 'LayerElementMaterial');
  const slots = arrayOf(layer, 'Materials') ?? [];
  const isByFace = textOf(layer, 'MappingInformationType') === 'ByPolygon';
  const faceMaterials = new Uint32Array(faceStarts.length - 1).map((_, face) => {
    const slot = slots[isByFace ? face : 0] ?? 0;
    return slot < 0 ? NO_MATERIAL : slot;
  });
  if (geometry.children.some((child) => child.name === 'Smoothness' && child.values[0] !== 0))
    scene.leaveOut('subdivision');
  return { positions, corners, faceStarts, faceMaterials, attributes };
}
