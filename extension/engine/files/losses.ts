import {
  type Capacity,
  capacityOf,
  type Finish,
  FINISHES,
  FORMATS,
  hasMeaning,
  type WritableFormat,
} from '../../protocol/formats';
import { type MaterialData, type MeshData, TEXTURE_SLOTS, type TextureData } from '../../protocol/mesh-data';
import { quoted } from './refuse';

/** What saving must know of a mesh. The arrays of `outline` are empty. */
export interface MeshOutline {
  outline: MeshData;
  faces: number;
  triangles: number;
  longestSide: number;
  /** Whether rounding to float moves no coordinate by more than a millionth of the mesh's size. */
  fitsFloat: boolean;
  /** A vertex that floats can be offsets from, where they do not fit. */
  anchor: number[];
  /** Whether any UV lies outside 0 to 1. */
  leavesTexture: boolean;
  /** Whether its colours are finer than 8 bits. */
  hasFineColours: boolean;
}

const ATTRIBUTE_NAMES = new Map(Object.entries({ normal: 'normals', color: 'colours', uv: 'UVs' }));

/** The indices of the textures that the format can hold and some material uses. */
export function keptTextures(format: WritableFormat, { materials, textures }: MeshData): Set<number> {
  const { slots = [], images } = capacityOf(format);
  const used = materials.flatMap((material) => slots.flatMap((slot) => material[slot] ?? []));
  return new Set(used.filter((index) => images?.includes(textures[index].mimeType) ?? true));
}

/** The finishes that would show, and that the format lacks. Where it has no materials, that says enough. */
function lostFinishes(
  capacity: Capacity,
  { outline, leavesTexture }: MeshOutline,
  kept: Set<number>,
): string[] {
  const materials = capacity.materials === 'whole' ? outline.materials : [];
  const textures = [...kept].map((index) => outline.textures[index]);
  const material = (has: (one: MaterialData) => boolean) => materials.some(has);
  const wrapping = (has: (one: TextureData) => boolean) => leavesTexture && textures.some(has);
  const words: Record<Finish, string | false> = {
    gloss: material(({ metallic, roughness }) => metallic > 0 || roughness < 1) && 'metalness and roughness',
    glow: material(({ emissive }) => emissive.some(Boolean)) && 'glow',
    cutOut:
      material(({ alphaMode, alphaCutoff }) => alphaMode === 'mask' && alphaCutoff !== 0.5) &&
      'alpha cut-off',
    twoSides: material(({ doubleSided }) => doubleSided) && 'double-sided materials',
    unlit: material(({ unlit }) => unlit) && 'unlit materials',
    clamp: wrapping(({ wrapU, wrapV }) => wrapU === 'clamp' && wrapV === 'clamp') && 'texture wrapping',
    mirror: wrapping(({ wrapU, wrapV }) => wrapU === 'mirror' || wrapU !== wrapV) && 'texture wrapping',
    nearest: textures.some(({ nearest }) => nearest) && 'texture filtering',
  };
  return [
    ...new Set(FINISHES.flatMap((finish) => (!capacity.finishes?.includes(finish) && words[finish]) || [])),
  ];
}

/** Sentences on what the format cannot hold of this mesh. The unit that the file will be assumed to have is no loss. */
export function lossesOf(
  format: WritableFormat,
  text: boolean,
  facts: MeshOutline,
  assumeUnit?: string | null,
): string[] {
  const { outline, faces, triangles } = facts;
  const capacity = capacityOf(format, text);
  const name = (capacity === FORMATS[format].holds ? '' : 'Text ') + FORMATS[format].name;
  const { attributes, materials, parts, unit } = outline;
  const kept = keptTextures(format, outline);
  const dropped = attributes.filter((attribute) => !capacity.attribute(attribute, kept.size > 0));
  const scalars = dropped.filter((attribute) => !hasMeaning(attribute)).map(({ name }) => quoted(name));
  const textures = new Set(
    materials.flatMap((material) => TEXTURE_SLOTS.flatMap((slot) => material[slot] ?? [])),
  );
  const lostSlots = TEXTURE_SLOTS.filter((slot) => !capacity.slots?.includes(slot));
  const losesUse = materials.some((material) => lostSlots.some((slot) => material[slot] !== undefined));
  const asColours = capacity.materials === 'colours' && !attributes.some(({ name }) => name === 'color');

  const lost = [
    ...dropped.flatMap(({ name }) => ATTRIBUTE_NAMES.get(name) ?? []),
    scalars.length > 0 &&
      (scalars.length > 3 ? `${scalars.length} properties` : `values of ${scalars.join(', ')}`),
    parts.length > 1 && !capacity.parts && 'grouping into named parts',
    materials.length > 0 &&
      capacity.materials !== 'whole' &&
      (asColours ? 'materials (only their colours)' : 'materials'),
    textures.size > kept.size &&
      (kept.size > 0 ? `textures (only ${kept.size} of ${textures.size})` : 'textures'),
    // One image may serve as several maps.
    losesUse && textures.size === kept.size && 'textures in all their uses',
    ...lostFinishes(capacity, facts, kept),
    unit !== null && unit !== assumeUnit && FORMATS[format].unit === null && `unit (${unit})`,
  ].filter((loss) => loss !== false);

  const sentences =
    lost.length > 0 ? [`${name} cannot hold the mesh's ${new Intl.ListFormat('en-GB').format(lost)}.`] : [];
  if (facts.hasFineColours && capacity.byteColours)
    sentences.push(`${name} is written with colours of 8 bits, so these were rounded.`);
  if (triangles > faces && !capacity.polygons)
    sentences.push(`${name} holds only triangles, so larger faces were cut.`);
  return sentences;
}
