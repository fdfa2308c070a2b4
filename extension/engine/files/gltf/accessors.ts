// Decodes accessors: interleaved, sparse, Draco and meshopt. Each is checked before memory is taken for it.
import type { GLTF } from '@gltf-transform/core';
import { checkLimit, LIMITS } from '../limits';
import { refuse } from '../refuse';
import { ARRAY_TYPES, elementBytes, type Numbers, restride, type Values, WIDTHS } from './components';
import { type Container, extensionOf, itemOf, type Packing } from './container';
import { DRACO, DracoCodec, type PackedPrimitive } from './draco';
import { meshoptLike, packedViewOf, unpack } from './meshopt';

/** Where an accessor, or a part of a sparse one, is stored. */
export interface Place {
  bufferView?: number;
  byteOffset?: number;
}

const isCount = (value: number) => Number.isSafeInteger(value) && value >= 0;

/** How many elements an accessor declares. */
export function countOf(json: GLTF.IGLTF, index: number): number {
  const { count } = itemOf(json.accessors, index, 'accessors');
  return isCount(count) ? count : refuse(`accessors[${index}] has no valid count`);
}

/** What it returns may share the file's memory, and must not be changed. */
export class AccessorDecoder {
  readonly draco = new DracoCodec();
  private readonly values = new Map<number, Values>();
  private readonly views = new Map<string, Uint8Array>();
  private bytes = 0;

  constructor(private readonly container: Container) {}

  /** Of an accessor that has been added. */
  readonly at = (index: number): Values => this.values.get(index)!;

  async addPrimitive(primitive: GLTF.IMeshPrimitive): Promise<void> {
    const packed = extensionOf<PackedPrimitive>(primitive, DRACO);
    if (packed) await this.addDraco(primitive, packed);
    for (const index of Object.values(primitive.attributes)) await this.add(index);
    if (primitive.indices !== undefined) await this.add(primitive.indices);
  }

  async add(index: number): Promise<Values> {
    const known = this.values.get(index) ?? this.container.loose.get(index);
    const values = known ?? this.described(index, await this.decode(index));
    this.values.set(index, values);
    return values;
  }

  /** The rows at a place, with nothing between them. With `raw`, a meshopt filter is not applied. */
  async rows(accessor: number, place: Place, count: number, size: number, raw = false): Promise<Uint8Array> {
    const { bufferView, byteOffset = 0 } = place;
    const bytes = await this.view(bufferView, raw);
    const stride = this.container.json.bufferViews![bufferView!].byteStride || size;
    const end = count > 0 ? byteOffset + (count - 1) * stride + size : 0;
    if (!isCount(byteOffset) || !isCount(count) || !isCount(stride) || !(end <= bytes.length))
      refuse(
        `accessors[${accessor}] reaches byte ${end} of bufferViews[${bufferView}], which has ${bytes.length}`,
      );
    return restride(bytes.subarray(byteOffset), count, size, stride, size);
  }

  /** How each of a primitive's accessors is compressed, so that new values can be stored alike. */
  async packingsOf(primitive: GLTF.IMeshPrimitive): Promise<(index: number | undefined) => Packing> {
    const { attributes, indices, targets = [] } = primitive;
    const packings = new Map<number | undefined, Packing>();
    const all = [indices ?? [], ...[attributes, ...targets].map((set) => Object.values(set))].flat();
    for (const index of all) packings.set(index, await this.packingOf(index));
    const packed = extensionOf<PackedPrimitive>(primitive, DRACO);
    if (packed) {
      const found = await this.draco.quantizations(await this.view(packed.bufferView), packed.attributes);
      for (const [semantic, index] of Object.entries(attributes))
        packings.set(index, { draco: found[semantic] ?? {} });
      packings.set(indices, { draco: {} });
    }
    return (index) => packings.get(index) ?? {};
  }

  private async packingOf(index: number): Promise<Packing> {
    const { json, loose } = this.container;
    const known = loose.get(index);
    if (known) return { draco: known.draco, meshopt: known.meshopt, sparse: known.sparse };
    const accessor = json.accessors![index];
    if (accessor.bufferView === undefined) return { sparse: true };
    const { extension, packed } = packedViewOf(json.bufferViews![accessor.bufferView]) ?? {};
    if (!extension || !packed) return {};
    const rows = await this.rows(index, accessor, accessor.count, elementBytes(accessor), true);
    return { meshopt: meshoptLike(extension, packed, rows) };
  }

  private typeOf(index: number, componentType: number) {
    return ARRAY_TYPES.get(componentType) ?? refuse(`accessors[${index}] has an unknown component type`);
  }

  /** The accessor, once its type and count are known to be valid. */
  private checked(index: number): GLTF.IAccessor {
    const count = countOf(this.container.json, index);
    const accessor = this.container.json.accessors![index];
    this.typeOf(index, accessor.componentType);
    if (!WIDTHS.has(accessor.type)) refuse(`accessors[${index}] has an unknown type`);
    this.reserve(count * elementBytes(accessor));
    return accessor;
  }

  private described(index: number, array: Numbers): Values {
    const { type, normalized = false } = this.container.json.accessors![index];
    return { array, width: WIDTHS.get(type)!, normalized };
  }

  private async decode(index: number): Promise<Numbers> {
    const accessor = this.checked(index);
    const { count, componentType, sparse } = accessor;
    const width = WIDTHS.get(accessor.type)!;
    const read = async (place: Place, rows: number, each: number, type: number) => {
      const Type = this.typeOf(index, type);
      const found = await this.rows(index, place, rows, each * Type.BYTES_PER_ELEMENT);
      const aligned = found.byteOffset % Type.BYTES_PER_ELEMENT === 0 ? found : new Uint8Array(found);
      return new Type(aligned.buffer, aligned.byteOffset, rows * each);
    };
    const base =
      accessor.bufferView === undefined
        ? new (this.typeOf(index, componentType))(count * width)
        : await read(accessor, count, width, componentType);
    if (!sparse) return base;

    if (!(sparse.count <= count)) refuse(`accessors[${index}] has more sparse values than elements`);
    const rows = await read(sparse.indices, sparse.count, 1, sparse.indices.componentType);
    const changes = await read(sparse.values, sparse.count, width, componentType);
    const array = base.slice();
    rows.forEach((row, at) => {
      if (!(row < count)) refuse(`accessors[${index}] has a sparse value for element ${row}, of ${count}`);
      for (let k = 0; k < width; k++) array[row * width + k] = changes[at * width + k];
    });
    return array;
  }

  private async addDraco(
    { attributes, indices }: GLTF.IMeshPrimitive,
    packed: PackedPrimitive,
  ): Promise<void> {
    const held = Object.entries(packed.attributes).filter(([semantic]) => semantic in attributes);
    const wanted = [indices ?? [], ...held.map(([semantic]) => attributes[semantic])].flat();
    if (wanted.every((index) => this.values.has(index))) return;
    const types = new Map(
      held.map(([semantic, id]) => [id, this.checked(attributes[semantic]).componentType]),
    );
    const decoded = await this.draco.decode(await this.view(packed.bufferView), types);
    for (const [semantic, id] of held) {
      const values = this.described(attributes[semantic], decoded.attributes.get(id)!);
      if (values.array.length !== values.width * decoded.vertices)
        refuse(`its compressed data is corrupt: it does not fit accessors[${attributes[semantic]}]`);
      this.values.set(attributes[semantic], values);
    }
    if (indices !== undefined)
      this.values.set(indices, { array: decoded.corners, width: 1, normalized: false });
  }

  private reserve(bytes: number): void {
    checkLimit(bytes, LIMITS.fileBytes, 'bytes in one accessor or buffer view');
    checkLimit((this.bytes += bytes), LIMITS.unpackedBytes, 'bytes once unpacked');
  }

  private async view(index: number | undefined, raw = false): Promise<Uint8Array> {
    const view = itemOf(this.container.json.bufferViews, index, 'bufferViews');
    const { packed } = packedViewOf(view) ?? {};
    if (!packed) return this.container.slice(view);
    const filter = raw ? undefined : packed.filter;
    const key = `${index} ${filter}`;
    if (!this.views.has(key)) {
      if (!isCount(packed.count) || !isCount(packed.byteStride))
        refuse(`bufferViews[${index}] has no valid count and stride`);
      this.reserve(packed.count * packed.byteStride);
      this.views.set(key, await unpack({ ...packed, filter }, await this.container.slice(packed), index!));
    }
    return this.views.get(key)!;
  }
}
