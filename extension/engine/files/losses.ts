import type { AttributeInfo } from '../../protocol/mesh';
import { TEXTURE_SLOTS, type MeshData, type TextureSlot } from '../../protocol/mesh-data';
import type { MeshFormat } from '../../protocol/operations/files';
import { quoted } from './refuse';

/** What saving must know of a mesh. The arrays of `outline` are empty. */
export interface MeshOutline {
  outline: MeshData;
  faces: number;
  triangles: number;
  /** Whether rounding to float moves no coordinate by more than a millionth of the mesh's size. */
  fitsFloat: boolean;
}

interface Capacity {
  name: string;
  attribute(attribute: AttributeInfo, textured: boolean): boolean;
  polygons?: boolean;
  parts?: boolean;
  /** `colours` keeps a material only as the colour of its faces. */
  materials?: 'whole' | 'colours';
  slots?: readonly TextureSlot[];
  /** The types of image, where not all are allowed. */
  images?: string[];
  unit?: (unit: string) => boolean;
}

const ATTRIBUTE_NAMES = new Map(Object.entries({ normal: 'normals', color: 'colours', uv: 'UVs' }));
const hasMeaning = ({ name }: AttributeInfo) => ATTRIBUTE_NAMES.has(name);
/** Formats without normals imply those of their faces. */
const isFaceNormal = ({ name, domain }: AttributeInfo) => name === 'normal' && domain === 'face';

const GLTF: Capacity = {
  name: 'glTF',
  attribute: (attribute) => hasMeaning(attribute) || (attribute.domain === 'vertex' && attribute.width === 1),
  parts: true,
  materials: 'whole',
  slots: TEXTURE_SLOTS,
  images: ['image/png', 'image/jpeg', 'image/webp', 'image/avif', 'image/ktx2'],
  unit: (unit) => unit === 'meter',
};

const CAPACITIES: Record<MeshFormat | 'textStl', Capacity> = {
  stl: {
    name: 'STL',
    attribute: ({ name, domain }) => domain === 'face' && (name === 'normal' || name === 'color'),
  },
  textStl: { name: 'Text STL', attribute: isFaceNormal, parts: true },
  obj: {
    name: 'OBJ',
    attribute: hasMeaning,
    polygons: true,
    parts: true,
    materials: 'whole',
    slots: ['colorTexture', 'emissiveTexture', 'normalTexture'],
  },
  ply: {
    name: 'PLY',
    attribute: (attribute) => hasMeaning(attribute) || attribute.domain !== 'corner',
    polygons: true,
    materials: 'colours',
    slots: ['colorTexture'],
  },
  off: { name: 'OFF', attribute: hasMeaning, polygons: true, materials: 'colours' },
  gltf: GLTF,
  glb: GLTF,
  '3mf': {
    name: '3MF',
    attribute: (attribute, textured) =>
      attribute.name === 'color' || (attribute.name === 'uv' && textured) || isFaceNormal(attribute),
    parts: true,
    materials: 'whole',
    slots: ['colorTexture'],
    images: ['image/png', 'image/jpeg'],
    unit: () => true,
  },
};

/** The indices of the textures that the format can hold and some material uses. */
export function keptTextures(format: MeshFormat, { materials, textures }: MeshData): Set<number> {
  const { slots = [], images } = CAPACITIES[format];
  const used = materials.flatMap((material) => slots.flatMap((slot) => material[slot] ?? []));
  return new Set(used.filter((index) => images?.includes(textures[index].mimeType) ?? true));
}

/** Sentences on what the format cannot hold of this mesh. */
export function lossesOf(
  format: MeshFormat,
  text: boolean,
  { outline, faces, triangles }: MeshOutline,
): string[] {
  const capacity = CAPACITIES[format === 'stl' && text ? 'textStl' : format];
  const { attributes, materials, parts, unit } = outline;
  const kept = keptTextures(format, outline);
  const dropped = attributes.filter((attribute) => !capacity.attribute(attribute, kept.size > 0));
  const scalars = dropped.filter((attribute) => !hasMeaning(attribute)).map(({ name }) => quoted(name));
  const textures = new Set(
    materials.flatMap((material) => TEXTURE_SLOTS.flatMap((slot) => material[slot] ?? [])),
  );
  const asColours = capacity.materials === 'colours' && !attributes.some(({ name }) => name === 'color');

  const lost = [
    ...dropped.flatMap(({ name }) => ATTRIBUTE_NAMES.get(name) ?? []),
    scalars.length > 0 &&
      (scalars.length > 3 ? `${scalars.length} properties` : `values of ${scalars.join(', ')}`),
    parts.length > 1 && !capacity.parts && 'separate parts',
    materials.length > 0 &&
      capacity.materials !== 'whole' &&
      (asColours ? 'materials (only their colours)' : 'materials'),
    textures.size > kept.size &&
      (kept.size > 0 ? `textures (only ${kept.size} of ${textures.size})` : 'textures'),
    unit !== null && !capacity.unit?.(unit) && `unit (${unit})`,
  ].filter((loss) => loss !== false);

  const sentences =
    lost.length > 0
      ? [`${capacity.name} cannot hold the mesh's ${new Intl.ListFormat('en-GB').format(lost)}.`]
      : [];
  if (triangles > faces && !capacity.polygons)
    sentences.push(`${capacity.name} holds only triangles, so larger faces were cut.`);
  return sentences;
}
