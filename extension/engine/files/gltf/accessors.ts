// Has glTF-Transform decode accessors: interleaved, sparse, Draco and meshopt. It trusts its input, so it gets a
// document of only the accessors that the scene uses, each checked first.
import { Accessor, type GLTF, type JSONDocument, Logger, NodeIO } from '@gltf-transform/core';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, refuse } from '../refuse';
import { type Container, extensionOf, itemOf } from './container';

const DRACO = 'KHR_draco_mesh_compression';
const COMPONENT_BYTES = new Map([
  [5120, 1],
  [5121, 1],
  [5122, 2],
  [5123, 2],
  [5125, 4],
  [5126, 4],
  [5130, 8],
]);
const WIDTHS = new Map(Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 }));

interface Draco {
  bufferView: number;
  attributes: Record<string, number>;
}

interface Meshopt extends Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'> {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

const isCount = (value: number) => Number.isSafeInteger(value) && value >= 0;

/** How many elements an accessor declares. */
export function countOf(json: GLTF.IGLTF, index: number): number {
  const { count } = itemOf(json.accessors, index, 'accessors');
  return isCount(count) ? count : refuse(`accessors[${index}] has no valid count`);
}

export class AccessorDecoder {
  private readonly json = {
    asset: { version: '2.0' },
    accessors: [] as GLTF.IAccessor[],
    bufferViews: [] as GLTF.IBufferView[],
    buffers: [] as GLTF.IBuffer[],
    meshes: [] as GLTF.IMesh[],
  };
  private readonly resources: Record<string, Uint8Array> = {};
  /** From the file's indices to this document's. */
  private readonly accessors = new Map<number, number>();
  private readonly views = new Map<number, number>();
  private bytes = 0;

  constructor(private readonly container: Container) {}

  async addPrimitive(primitive: GLTF.IMeshPrimitive): Promise<void> {
    const attributes: Record<string, number> = {};
    for (const [semantic, index] of Object.entries(primitive.attributes))
      attributes[semantic] = await this.add(index);
    const indices = primitive.indices === undefined ? undefined : await this.add(primitive.indices);
    const draco = extensionOf<Draco>(primitive, DRACO);
    if (!draco) return;
    const held = Object.entries(draco.attributes).filter(([semantic]) => semantic in attributes);
    const compressed = {
      bufferView: await this.addView(draco.bufferView),
      attributes: Object.fromEntries(held),
    };
    this.json.meshes.push({ primitives: [{ attributes, indices, extensions: { [DRACO]: compressed } }] });
  }

  async add(index: number): Promise<number> {
    const known = this.accessors.get(index);
    if (known !== undefined) return known;
    const count = countOf(this.container.json, index);
    const { type, componentType, normalized, sparse, ...place } = this.container.json.accessors![index];
    const invalid = (what: string) => refuse(`accessors[${index}] has ${what}`);
    const bytesOf = (component: number) =>
      COMPONENT_BYTES.get(component) ?? invalid('an unknown component type');
    const size = bytesOf(componentType) * (WIDTHS.get(type) ?? invalid('an unknown type'));
    this.reserve(count * size);

    const locate = async (
      { bufferView, byteOffset = 0 }: { bufferView?: number; byteOffset?: number },
      elements: number,
      each: number,
    ) => {
      const view = await this.addView(bufferView);
      const { byteLength, byteStride = each } = this.json.bufferViews[view];
      const end = elements > 0 ? byteOffset + (elements - 1) * byteStride + each : 0;
      if (!isCount(byteOffset) || !isCount(elements) || !isCount(byteStride) || !(end <= byteLength)) {
        refuse(
          `accessors[${index}] reaches byte ${end} of bufferViews[${bufferView}], which has ${byteLength}`,
        );
      }
      return { bufferView: view, byteOffset };
    };
    const checked: GLTF.IAccessor = { type, componentType, normalized, count };
    if (place.bufferView !== undefined) Object.assign(checked, await locate(place, count, size));
    if (sparse) {
      if (!(sparse.count <= count)) invalid('more sparse values than elements');
      checked.sparse = {
        count: sparse.count,
        indices: {
          ...sparse.indices,
          ...(await locate(sparse.indices, sparse.count, bytesOf(sparse.indices.componentType))),
        },
        values: await locate(sparse.values, sparse.count, size),
      };
    }
    this.accessors.set(index, this.json.accessors.length);
    return this.json.accessors.push(checked) - 1;
  }

  /** Returns a look-up by the file's index. */
  async decode(): Promise<(index: number) => Accessor> {
    const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    if (this.json.meshes.length > 0) {
      const [{ KHRDracoMeshCompression }, { default: draco }] = await Promise.all([
        import('@gltf-transform/extensions'),
        import('draco3dgltf'),
      ]);
      io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({
        'draco3d.decoder': await draco.createDecoderModule(),
      });
    }
    const document = {
      json: { ...this.json, extensionsUsed: [DRACO] },
      resources: this.resources,
    } as JSONDocument;
    const decoded = await io
      .readJSON(document)
      .catch((error) => refuse(`its compressed data is corrupt: ${briefCause(error)}`));
    const list = decoded.getRoot().listAccessors();
    return (index) => list[this.accessors.get(index)!];
  }

  private reserve(bytes: number): void {
    checkLimit(bytes, LIMITS.fileBytes, 'bytes in one accessor or buffer view');
    checkLimit((this.bytes += bytes), LIMITS.unpackedBytes, 'bytes once unpacked');
  }

  /** Each view becomes a buffer of its own. */
  private async addView(index: number | undefined): Promise<number> {
    const view = itemOf(this.container.json.bufferViews, index, 'bufferViews');
    const known = this.views.get(index!);
    if (known !== undefined) return known;
    const packed =
      extensionOf<Meshopt>(view, 'EXT_meshopt_compression') ??
      extensionOf<Meshopt>(view, 'KHR_meshopt_compression');
    const bytes = packed ? await this.unpack(packed, index!) : await this.container.slice(view);
    const place = this.views.size;
    this.resources[`view${place}`] = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.json.buffers.push({ uri: `view${place}`, byteLength: bytes.length });
    this.json.bufferViews.push({
      buffer: place,
      byteLength: bytes.length,
      byteStride: view.byteStride || undefined,
    });
    this.views.set(index!, place);
    return place;
  }

  private async unpack(packed: Meshopt, view: number): Promise<Uint8Array> {
    const { count, byteStride, mode, filter } = packed;
    if (!isCount(count) || !isCount(byteStride)) refuse(`bufferViews[${view}] has no valid count and stride`);
    this.reserve(count * byteStride);
    const source = await this.container.slice(packed);
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    const bytes = new Uint8Array(count * byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
    } catch (error) {
      refuse(`the meshopt data of bufferViews[${view}] is corrupt: ${briefCause(error)}`);
    }
    return bytes;
  }
}

/** A copy of the values, with normalized integers as the fractions that they stand for. */
export function floatsOf(accessor: Accessor): Float32Array {
  return scaled(accessor, new Float32Array(accessor.getArray()!));
}

/** Floats as they are, and anything else in double precision. */
export function coordinatesOf(accessor: Accessor): Float32Array | Float64Array {
  const values = accessor.getArray()!;
  return values instanceof Float32Array ? values : scaled(accessor, new Float64Array(values));
}

function scaled<Values extends Float32Array | Float64Array>(accessor: Accessor, values: Values): Values {
  const { BYTE, SHORT, FLOAT } = Accessor.ComponentType;
  const type = accessor.getComponentType();
  if (!accessor.getNormalized() || type >= FLOAT) return values;
  const largest = 2 ** (8 * accessor.getComponentSize() - (type === BYTE || type === SHORT ? 1 : 0)) - 1;
  for (let at = 0; at < values.length; at++) values[at] = Math.max(values[at] / largest, -1);
  return values;
}
