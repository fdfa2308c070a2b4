// Puts a group's new faces into the primitives that they came from.
import type { GLTF } from '@gltf-transform/core';
import type { MeshData } from '../../../protocol/mesh-data';
import { groupFaces } from '../grouping';
import type { AccessorDecoder } from './accessors';
import { type Channel, channelsOf, fromMesh } from './channels';
import {
  ARRAY_TYPES,
  bytesOf,
  componentTypeOf,
  indicesOf,
  isInteger,
  type Numbers,
  pick,
  rangeOf,
  WIDTHS,
} from './components';
import { type Container, type Edit, extensionOf, type Loose, type Packing } from './container';
import { makeUnit, MODES } from './conventions';
import { DRACO } from './draco';
import { inPackingOrder } from './meshopt';
import { batchesOf, dataOf, type Group, type GroupData, type Patch } from './pieces';
import { balanceWeights, quantized, storedPositions } from './quantize';

/** Extensions of a primitive that name its vertices or faces by number, and so cannot outlast them. */
const BY_NUMBER = [
  'CESIUM_primitive_outline',
  'EXT_mesh_manifold',
  'EXT_mesh_primitive_edge_visibility',
  'FB_ngon_encoding',
];

const isSame = (a: Numbers, b: Numbers | undefined) =>
  b !== undefined && Buffer.compare(bytesOf(a), bytesOf(b)) === 0;

const attributeIn = ({ attributes }: GroupData, name: string) =>
  attributes.find((attribute) => attribute.name === name && attribute.domain === 'vertex');

/** The vertices that `lists` use, in the order of their first use. The lists are numbered to match. */
function gatherVertices(lists: Uint32Array[], places: Int32Array): Uint32Array {
  const rows: number[] = [];
  for (const list of lists) {
    list.forEach((vertex, at) => {
      if (places[vertex] < 0) places[vertex] = rows.push(vertex) - 1;
      list[at] = places[vertex];
    });
  }
  for (const vertex of rows) places[vertex] = -1;
  return Uint32Array.from(rows);
}

export class PutBack {
  /** The extensions that had to go. */
  readonly dropped = new Set<string>();
  private readonly emptied = new Set<GLTF.IMeshPrimitive>();

  constructor(
    private readonly source: Container,
    private readonly edit: Edit,
    private readonly decoder: AccessorDecoder,
  ) {}

  /** `data` has the layout `split`. */
  async add(group: Group, data: MeshData, hasSameCounts: boolean): Promise<void> {
    const { patches } = group;
    const { json } = this.source;
    const old = hasSameCounts ? await dataOf(this.source, group, this.decoder) : undefined;
    /** Where only values have changed, the accessors of all the others stay. */
    const before =
      old && old.positions.length === data.positions.length && isSame(old.corners, data.corners)
        ? old
        : undefined;
    const packings: ((accessor: number) => Packing)[] = [];
    for (const { source } of patches) packings.push(await this.decoder.packingsOf(source));
    const stores = patches.map(({ source: { attributes } }, at) => ({
      ...json.accessors![attributes.POSITION],
      sparse: undefined,
      ...packings[at](attributes.POSITION),
    }));
    const positions =
      before && isSame(before.positions, data.positions) && !stores.some(({ draco }) => draco)
        ? undefined
        : storedPositions(data.positions, stores, !before);

    const faces = groupFaces(data.faceMaterials.keys(), data.faceMaterials, 0);
    const places = new Int32Array(data.positions.length / 3).fill(-1);
    let first = 0;
    for (const members of batchesOf(group)) {
      const { source } = patches[members[0]];
      const packingOf = packings[members[0]];
      const { draco, meshopt } = packingOf(source.attributes.POSITION);
      const lists: Uint32Array[] = [];
      for (const own of members.map((member) => faces.get(member) ?? [])) {
        const list = pick(new Uint32Array(3 * own.length), data.corners, own, { width: 3 });
        lists.push(meshopt && !before && own.length > 0 ? await inPackingOrder(list) : list);
      }
      let rows: Uint32Array;
      if (before) {
        rows = new Uint32Array(this.decoder.at(source.attributes.POSITION).array.length / 3).map(
          (_, at) => first + at,
        );
        for (const list of lists) list.forEach((vertex, at) => (list[at] = vertex - first));
        first += rows.length;
      } else {
        rows = gatherVertices(lists, places);
      }

      const vertices =
        rows.length > 0
          ? this.addVertices(source, packingOf, data, rows, draco ? undefined : before)
          : source;
      if (positions && rows.length > 0) {
        const Type = ARRAY_TYPES.get(componentTypeOf(positions.array))!;
        const array = pick(new Type(3 * rows.length), positions.array, rows, { width: 3 });
        const values = { ...positions, array, draco: draco && positions.draco };
        vertices.attributes.POSITION = this.addLike(source.attributes.POSITION, values, true);
      }
      members.forEach((member, at) => {
        const values = {
          ...indicesOf(lists[at], rows.length),
          meshopt: meshopt && { extension: meshopt.extension },
        };
        const stays = before && !draco;
        const indices =
          stays || lists[at].length === 0
            ? undefined
            : this.edit.addAccessor({ ...values, draco: members.length === 1 ? draco : undefined });
        this.replace(patches[member], vertices, indices, !stays);
      });
    }
  }

  /** Takes out the primitives that have no face left. A mesh must have one, so an empty mesh leaves its nodes. */
  finish(): void {
    const { meshes = [], nodes = [] } = this.edit.json;
    const empty = new Set<number | undefined>();
    meshes.forEach((mesh, index) => {
      const left = mesh.primitives.filter((primitive) => !this.emptied.has(primitive));
      if (left.length > 0) mesh.primitives = left;
      else empty.add(index);
    });
    for (const node of nodes.filter(({ mesh }) => empty.has(mesh))) {
      delete node.mesh;
      delete node.skin;
      delete node.weights;
      delete node.extensions?.EXT_mesh_gpu_instancing;
    }
  }

  private addLike(model: number, values: Loose, bounded: boolean): number {
    const { type, name, extras, min, normalized } = this.source.json.accessors![model];
    return this.edit.addAccessor(values, {
      type,
      name,
      extras,
      normalized: normalized && values.normalized,
      bounded: bounded || min !== undefined,
    });
  }

  /** The primitive's attributes and targets, with new accessors for all but its positions. */
  private addVertices(
    source: GLTF.IMeshPrimitive,
    packingOf: (accessor: number) => Packing,
    data: MeshData,
    rows: Uint32Array,
    before: GroupData | undefined,
  ): Pick<GLTF.IMeshPrimitive, 'attributes' | 'targets'> {
    const { json } = this.source;
    const { attributes, targets } = structuredClone({
      attributes: source.attributes,
      targets: source.targets,
    });
    const columns = (from: GroupData, { name, first, width }: Pick<Channel, 'name' | 'first' | 'width'>) => {
      const found = attributeIn(from, name);
      return (
        found &&
        pick(new Float32Array(rows.length * width), found.values, rows, { width, first, stride: found.width })
      );
    };
    const changed = channelsOf(json, source).flatMap((channel) => {
      const values = columns(data, channel) ?? new Float32Array(rows.length * channel.width);
      return before && isSame(values, columns(before, channel)) ? [] : { channel, values };
    });

    const named = (name: string) => changed.filter(({ channel }) => channel.name === name);
    const weights = named('weights');
    if (weights.length > 0) {
      const { componentType } = json.accessors![weights[0].channel.accessor];
      balanceWeights(
        weights.map(({ values }) => values),
        isInteger(componentType) ? rangeOf(componentType)[1] : 1,
      );
      for (const { channel, values } of named('joints')) {
        const own = weights.find((set) => set.channel.first === channel.first)?.values;
        own?.forEach((weight, at) => weight === 0 && (values[at] = 0));
      }
    }
    for (const { channel, values } of changed) {
      const { semantic, target, accessor } = channel;
      const model = json.accessors![accessor];
      const width = WIDTHS.get(model.type)!;
      const stored = { ...model, normalized: model.normalized || channel.name === 'color' };
      const loose = {
        ...quantized(fromMesh(channel, values, width), width, stored, true),
        ...packingOf(accessor),
      };
      (target === undefined ? attributes : targets![target])[semantic] = this.addLike(
        accessor,
        loose,
        semantic === 'POSITION',
      );
    }

    // A step may give normals to a primitive that had none.
    const normals =
      'NORMAL' in attributes ? undefined : columns(data, { name: 'normal', first: 0, width: 3 });
    const isSet = (at: number) => normals![3 * at] || normals![3 * at + 1] || normals![3 * at + 2];
    if (normals && 2 * rows.filter((_, at) => isSet(at)).length > rows.length) {
      const { draco, meshopt } = packingOf(attributes.POSITION);
      const packing = { draco: draco && { bits: 10 }, meshopt: meshopt && { extension: meshopt.extension } };
      attributes.NORMAL = this.edit.addAccessor({
        array: makeUnit(normals, 3),
        width: 3,
        normalized: false,
        ...packing,
      });
    }
    return { attributes, targets };
  }

  /** With `hasNewFaces` and no `indices`, nothing is left of the patch. */
  private replace(
    { meshes, slot }: Patch,
    { attributes, targets }: Pick<GLTF.IMeshPrimitive, 'attributes' | 'targets'>,
    indices: number | undefined,
    hasNewFaces: boolean,
  ): void {
    for (const primitive of meshes.map((mesh) => this.edit.json.meshes![mesh].primitives[slot])) {
      if (hasNewFaces && indices === undefined) {
        this.emptied.add(primitive);
        continue;
      }
      Object.assign(primitive, structuredClone({ attributes, ...(targets && { targets }) }));
      if (!hasNewFaces) continue;
      primitive.indices = indices;
      if (primitive.mode !== undefined) primitive.mode = MODES.triangles;
      for (const name of [DRACO, ...BY_NUMBER].filter((each) => extensionOf(primitive, each))) {
        if (name !== DRACO) this.dropped.add(name);
        delete primitive.extensions![name];
        if (Object.keys(primitive.extensions!).length === 0) delete primitive.extensions;
      }
    }
  }
}
