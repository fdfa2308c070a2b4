// A file for a mesh that has none: a node for each part, with a primitive for each of its materials.
import type { GLTF } from '@gltf-transform/core';
import { type AttributeData, type MeshData, NO_MATERIAL } from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { groupFaces, type Part, partsOf } from '../grouping';
import { keptTextures } from '../losses';
import { toLinear } from '../srgb';
import { indicesOf, pick } from './components';
import { Container, type Edit } from './container';
import { flipV, makeUnit, MODES } from './conventions';
import { addMaterials } from './write-materials';

/** The attribute's glTF name and values at the part's vertices, or nothing if glTF cannot hold them. */
function convert(
  { name, domain, width, values }: AttributeData,
  { vertices }: Part,
): [string, Float32Array] | undefined {
  if (domain !== 'vertex') return undefined;
  const own = pick(new Float32Array(vertices.length * width), values, vertices, { width });
  if (name === 'color') return ['COLOR_0', own.map(toLinear)];
  if (name === 'uv') return ['TEXCOORD_0', own.map(flipV)];
  if (name === 'normal') return own.every((value) => value === 0) ? undefined : ['NORMAL', makeUnit(own, 3)];
  // glTF has no NaN. A part in which every value is missing never had the property.
  if (width > 1 || own.every(Number.isNaN)) return undefined;
  return [`_${name}`, own.map((value) => (Number.isFinite(value) ? value : 0))];
}

function meshOf(edit: Edit, data: MeshData, part: Part, origin: number[]): GLTF.IMesh {
  const { vertices, places, name } = part;
  const positions = new Float32Array(3 * vertices.length).map(
    (_, at) => data.positions[3 * vertices[Math.floor(at / 3)] + (at % 3)] - origin[at % 3],
  );
  const attributes: Record<string, number> = {
    POSITION: edit.addAccessor({ array: positions, width: 3, normalized: false }, { bounded: true }),
  };
  for (const attribute of data.attributes) {
    const [semantic, array] = convert(attribute, part) ?? [];
    if (semantic && array)
      attributes[semantic] = edit.addAccessor({ array, width: attribute.width, normalized: false });
  }
  if (part.faces.length === 0) return { name, primitives: [{ attributes, mode: MODES.points }] };
  const primitives = [...groupFaces(part.faces, data.faceMaterials, NO_MATERIAL)].map(([material, faces]) => {
    const corners = pick(new Uint32Array(3 * faces.length), data.corners, faces, { width: 3 });
    const indices = indicesOf(
      corners.map((vertex) => places[vertex]),
      vertices.length,
    );
    return {
      attributes: { ...attributes },
      indices: edit.addAccessor(indices),
      material: material === NO_MATERIAL ? undefined : material,
    };
  });
  return { name, primitives };
}

/**
 * `data` has the layout `split`. Coordinates that do not fit floats are stored about `translation`, which the
 * nodes hold in full.
 */
export function containerOf(call: HostCall, data: MeshData, translation?: number[]): Container {
  const edit = Container.empty().edit();
  const textures = keptTextures('glb', data);
  if (textures.size > 0 && !data.attributes.some(({ name }) => name === 'uv')) {
    call.warn('The mesh has no UVs to place its textures by, so they were left out.');
    textures.clear();
  }
  addMaterials(edit, data, textures);

  const meshes = Array.from(partsOf(data), (part) => meshOf(edit, data, part, translation ?? [0, 0, 0]));
  const nodes = meshes.map(({ name }, mesh) => ({ name, mesh, translation }));
  Object.assign(edit.json, { meshes, nodes, scenes: [{ nodes: [...nodes.keys()] }], scene: 0 });
  return edit.finish();
}
