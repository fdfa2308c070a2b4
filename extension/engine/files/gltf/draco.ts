// Primitives that KHR_draco_mesh_compression has packed.
import type { Attribute, Decoder, DecoderModule, EncoderModule, Mesh } from 'draco3dgltf';
import { briefCause, refuse } from '../refuse';
import { ARRAY_TYPES, COMPONENTS, componentTypeOf, type Numbers, type Values } from './components';

export const DRACO = 'KHR_draco_mesh_compression';

export interface PackedPrimitive {
  bufferView: number;
  attributes: Record<string, number>;
}

/** How an attribute is quantized. Without `bits` it is exact, and without a grid it spans its own bounds. */
export interface Draco {
  bits?: number;
  grid?: { origin: number[]; range: number };
}

const TYPE_NAMES = {
  [COMPONENTS.byte]: ['DT_INT8', 'AddInt8Attribute'],
  [COMPONENTS.unsignedByte]: ['DT_UINT8', 'AddUInt8Attribute'],
  [COMPONENTS.short]: ['DT_INT16', 'AddInt16Attribute'],
  [COMPONENTS.unsignedShort]: ['DT_UINT16', 'AddUInt16Attribute'],
  [COMPONENTS.unsignedInt]: ['DT_UINT32', 'AddUInt32Attribute'],
  [COMPONENTS.float]: ['DT_FLOAT32', 'AddFloatAttribute'],
} as const;

/** What the library has and its published types lack. */
interface Quantization {
  InitFromAttribute(attribute: Attribute): boolean;
  quantization_bits(): number;
  min_value(axis: number): number;
  range(): number;
}
type Decoding = DecoderModule &
  Record<'AttributeQuantizationTransform' | 'AttributeOctahedronTransform', new () => Quantization>;
type RawDecoder = Decoder & { SkipAttributeTransform(type: number): void };

const library = async () => (await import('draco3dgltf')).default;

/** One instance serves many primitives. Its memory never shrinks, so it is not kept beyond that. */
export class DracoCodec {
  private decoding?: Promise<DecoderModule>;
  private encoding?: Promise<EncoderModule>;

  /** `types` gives each wanted attribute's component type, by its id. */
  decode(bytes: Uint8Array, types: Map<number, number>) {
    return this.withMesh(bytes, false, (draco, decoder, mesh) => {
      const copy = (type: number, length: number, fill: (size: number, pointer: number) => void): Numbers => {
        const Type = ARRAY_TYPES.get(type)!;
        const pointer = draco._malloc(length * Type.BYTES_PER_ELEMENT);
        fill(length * Type.BYTES_PER_ELEMENT, pointer);
        const values = new Type(draco.HEAPU8.buffer, pointer, length).slice();
        draco._free(pointer);
        return values;
      };
      const attributes = [...types].map(([id, type]) => {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        const dataType = draco[TYPE_NAMES[type as keyof typeof TYPE_NAMES][0]];
        const array = copy(type, mesh.num_points() * attribute.num_components(), (size, pointer) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, dataType, size, pointer),
        );
        return [id, array] as const;
      });
      const corners = copy(COMPONENTS.unsignedInt, 3 * mesh.num_faces(), (size, pointer) =>
        decoder.GetTrianglesUInt32Array(mesh, size, pointer),
      );
      return { attributes: new Map(attributes), corners, vertices: mesh.num_points() };
    });
  }

  /** Of each attribute, by its semantic. Only positions keep their grid. */
  quantizations(bytes: Uint8Array, ids: Record<string, number>): Promise<Record<string, Draco>> {
    return this.withMesh(bytes, true, (draco, decoder, mesh) => {
      const transforms = [
        new draco.AttributeQuantizationTransform(),
        new draco.AttributeOctahedronTransform(),
      ];
      const found = Object.entries(ids).map(([semantic, id]): [string, Draco] => {
        const used = transforms.find((each) =>
          each.InitFromAttribute(decoder.GetAttributeByUniqueId(mesh, id)),
        );
        const grid =
          used && semantic === 'POSITION'
            ? { origin: [0, 1, 2].map((axis) => used.min_value(axis)), range: used.range() }
            : undefined;
        return [semantic, { bits: used?.quantization_bits(), grid }];
      });
      for (const transform of transforms) draco.destroy(transform);
      return Object.fromEntries(found);
    });
  }

  /** Morph targets are stored outside, so a primitive that has them must `keepOrder`. Nothing where it fails. */
  async encode(
    corners: Numbers,
    attributes: [semantic: string, values: Values & { draco?: Draco }][],
    keepOrder: boolean,
  ): Promise<{ bytes: Uint8Array; ids: Record<string, number> } | undefined> {
    const draco = await (this.encoding ??= library().then((loader) => loader.createEncoderModule()));
    const [builder, mesh, output] = [new draco.MeshBuilder(), new draco.Mesh(), new draco.DracoInt8Array()];
    const encoder = new draco.ExpertEncoder(mesh);
    const kinds = {
      POSITION: draco.POSITION,
      NORMAL: draco.NORMAL,
      TEXCOORD: draco.TEX_COORD,
      COLOR: draco.COLOR,
    };
    const ids: Record<string, number> = {};
    for (const [semantic, { array, width, draco: { bits, grid } = {} }] of attributes) {
      const kind = kinds[semantic.split('_')[0] as keyof typeof kinds] ?? draco.GENERIC;
      const add = TYPE_NAMES[componentTypeOf(array) as keyof typeof TYPE_NAMES][1];
      const id = (ids[semantic] = builder[add](
        mesh,
        kind,
        array.length / width,
        width,
        array as Float32Array,
      ));
      if (bits && grid)
        encoder.SetAttributeExplicitQuantization(
          id,
          bits,
          3,
          grid.origin as [number, number, number],
          grid.range,
        );
      else if (bits) encoder.SetAttributeQuantization(id, bits);
    }
    builder.AddFacesToMesh(mesh, corners.length / 3, corners as Uint32Array);
    encoder.SetSpeedOptions(3, 3); // as Draco's own tool, whose compression level is 7
    encoder.SetEncodingMethod(keepOrder ? draco.MESH_SEQUENTIAL_ENCODING : draco.MESH_EDGEBREAKER_ENCODING);
    const length = encoder.EncodeToDracoBuffer(!keepOrder, output);
    const bytes = new Uint8Array(Math.max(length, 0)).map((_, at) => output.GetValue(at));
    for (const object of [encoder, output, mesh, builder]) draco.destroy(object);
    return length > 0 ? { bytes, ids } : undefined;
  }

  /** With `raw`, attributes stay quantized. */
  private async withMesh<Result>(
    bytes: Uint8Array,
    raw: boolean,
    use: (draco: Decoding, decoder: Decoder, mesh: Mesh) => Result,
  ): Promise<Result> {
    const draco = await (this.decoding ??= library().then((loader) => loader.createDecoderModule()));
    const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
    try {
      for (const kind of raw
        ? [draco.POSITION, draco.NORMAL, draco.TEX_COORD, draco.COLOR, draco.GENERIC]
        : [])
        (decoder as RawDecoder).SkipAttributeTransform(kind);
      buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
      const status = decoder.DecodeBufferToMesh(buffer, mesh);
      if (!status.ok()) throw new Error(status.error_msg());
      return use(draco as Decoding, decoder, mesh);
    } catch (error) {
      return refuse(`its compressed data is corrupt: ${briefCause(error)}`);
    } finally {
      for (const object of [mesh, buffer, decoder]) draco.destroy(object);
    }
  }
}
