import { capacityOf, FORMATS, hasMeaning, type WritableFormat } from '../../protocol/formats';
import { TEXTURE_SLOTS, type MeshData } from '../../protocol/mesh-data';
import { quoted } from './refuse';

/** What saving must know of a mesh. The arrays of `outline` are empty. */
export interface MeshOutline {
  outline: MeshData;
  faces: number;
  triangles: number;
  longestSide: number;
  /** Whether rounding to float moves no coordinate by more than a millionth of the mesh's size. */
  fitsFloat: boolean;
}

const ATTRIBUTE_NAMES = new Map(Object.entries({ normal: 'normals', color: 'colours', uv: 'UVs' }));

/** The indices of the textures that the format can hold and some material uses. */
export function keptTextures(format: WritableFormat, { materials, textures }: MeshData): Set<number> {
  const { slots = [], images } = capacityOf(format);
  const used = materials.flatMap((material) => slots.flatMap((slot) => material[slot] ?? []));
  return new Set(used.filter((index) => images?.includes(textures[index].mimeType) ?? true));
}

/** Sentences on what the format cannot hold of this mesh. */
export function lossesOf(
  format: WritableFormat,
  text: boolean,
  { outline, faces, triangles }: MeshOutline,
): string[] {
  const capacity = capacityOf(format, text);
  const name = (capacity === FORMATS[format].holds ? '' : 'Text ') + FORMATS[format].name;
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
    unit !== null && FORMATS[format].unit === null && `unit (${unit})`,
  ].filter((loss) => loss !== false);

  const sentences =
    lost.length > 0 ? [`${name} cannot hold the mesh's ${new Intl.ListFormat('en-GB').format(lost)}.`] : [];
  if (triangles > faces && !capacity.polygons)
    sentences.push(`${name} holds only triangles, so larger faces were cut.`);
  return sentences;
}
