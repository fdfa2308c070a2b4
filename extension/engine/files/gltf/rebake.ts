// Simplifying may give a mesh new UVs, and bake its textures for them: see engine/bake.ts.
import type { GLTF } from '@gltf-transform/core';
import { type MeshData, TEXTURE_SLOTS } from '../../../protocol/mesh-data';
import type { Looks } from '../../documents/document';
import { plainMaterial } from '../materials';
import { type Container, type Edit, extensionOf } from './container';
import { MaterialList, SILENT, texturesOf } from './materials';
import type { Group } from './pieces';
import { closeGaps, indicesAt, primitivesIn, type Reference } from './references';
import { addTexture } from './write-materials';

/** In the material and in its extensions, which all name them alike. */
const textureInfosIn = (holder: unknown): GLTF.ITextureInfo[] =>
  Object.entries(Object(holder) as Record<string, unknown>).flatMap(([key, value]) => {
    if (typeof value !== 'object' || value === null || key === 'extras') return [];
    return key.endsWith('Texture') && 'index' in value ? (value as GLTF.ITextureInfo) : textureInfosIn(value);
  });

const textureReferences = (json: GLTF.IGLTF) =>
  textureInfosIn(json.materials).map((info) => [info, 'index'] as unknown as Reference);

const imageReferences = ({ textures = [] }: GLTF.IGLTF) =>
  textures
    .flatMap((texture) => [texture, ...Object.values(texture.extensions ?? {})] as Reference[0][])
    .flatMap((holder): Reference[] => ('source' in holder ? [[holder, 'source']] : []));

/** One material for each patch, with its textures. Or else why baking would spoil the file. */
export async function looksOf(container: Container, { patches }: Group): Promise<Looks | string> {
  const list = new MaterialList(SILENT, container);
  const materials = [];
  for (const { source, meshes } of patches) {
    if (meshes.length > 1 || extensionOf(source, 'KHR_materials_variants'))
      return 'several materials share the UVs';
    const material = container.json.materials?.[source.material!] ?? {};
    const known = Object.values(texturesOf(material));
    if (textureInfosIn(material).some((info) => !known.includes(info) || info.texCoord || info.extensions))
      return 'a texture belongs to an extension, or has a placement of its own';
    materials.push(list.materials[await list.add(source.material)] ?? plainMaterial(''));
  }
  return { materials, textures: list.textureList.textures };
}

/** Gives the patches the textures of `data`. A material that others use too is copied first. */
export function replaceTextures(edit: Edit, { patches }: Group, data: MeshData): void {
  const { json } = edit;
  const [oldTextures, oldImages] = [indicesAt(textureReferences(json)), indicesAt(imageReferences(json))];
  const added = data.textures.map((texture) => addTexture(edit, texture));
  const own = patches.map(({ meshes, slot }) => json.meshes![meshes[0]].primitives[slot]);
  const others = new Set(primitivesIn(json).flatMap((each) => (own.includes(each) ? [] : each.material)));
  const copies = new Map<number, number>();
  own.forEach((primitive, at) => {
    const { material } = primitive;
    if (material === undefined) return;
    if (others.has(material) && !copies.has(material))
      copies.set(material, json.materials!.push(structuredClone(json.materials![material])) - 1);
    primitive.material = copies.get(material) ?? material;
    const infos = texturesOf(json.materials![primitive.material]);
    for (const slot of TEXTURE_SLOTS) {
      const [info, texture] = [infos[slot], data.materials[at][slot]];
      if (info && texture !== undefined) info.index = added[texture];
    }
  });

  const drop = <Item>(list: Item[], old: Set<number>, references: Reference[]) => {
    const used = indicesAt(references);
    closeGaps(list, new Set([...old].filter((index) => !used.has(index))), references, (item) => item);
  };
  drop(json.textures!, oldTextures, textureReferences(json));
  drop(json.images!, oldImages, imageReferences(json));
}
