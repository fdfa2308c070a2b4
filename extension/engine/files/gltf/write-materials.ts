import type { GLTF } from '@gltf-transform/core';
import type { MaterialData, MeshData, TextureData } from '../../../protocol/mesh-data';
import { toLinear } from '../srgb';
import type { Edit } from './container';
import { NEAREST, WRAP_CODES } from './conventions';
import { requireExtension } from './store';

const UNLIT = 'KHR_materials_unlit';

const IMAGE_EXTENSIONS = new Map(
  Object.entries({
    'image/webp': 'EXT_texture_webp',
    'image/avif': 'EXT_texture_avif',
    'image/ktx2': 'KHR_texture_basisu',
  }),
);

/** Returns its index. */
export function addTexture(
  edit: Edit,
  { name, mimeType, bytes, wrapU, wrapV, nearest }: TextureData,
): number {
  const { json } = edit;
  const source = (json.images ??= []).push({ name, uri: edit.attach(bytes) }) - 1;
  const sampling = {
    wrapS: WRAP_CODES[wrapU],
    wrapT: WRAP_CODES[wrapV],
    magFilter: nearest ? NEAREST : undefined,
  };
  const sampler = (json.samplers ??= []).push(sampling as GLTF.ISampler) - 1;
  const extension = IMAGE_EXTENSIONS.get(mimeType);
  if (extension) requireExtension(json, extension);
  const texture = extension ? { sampler, extensions: { [extension]: { source } } } : { sampler, source };
  return (json.textures ??= []).push(texture) - 1;
}

function materialOf(
  source: MaterialData,
  infoOf: (index?: number) => GLTF.ITextureInfo | undefined,
): GLTF.IMaterial {
  const { name, color, emissive, alphaMode } = source;
  const toUnit = (value: number) => Math.min(Math.max(value, 0), 1);
  return {
    name,
    pbrMetallicRoughness: {
      baseColorFactor: color.map(toLinear),
      baseColorTexture: infoOf(source.colorTexture),
      metallicFactor: toUnit(source.metallic),
      roughnessFactor: toUnit(source.roughness),
      metallicRoughnessTexture: infoOf(source.metallicRoughnessTexture),
    },
    normalTexture: infoOf(source.normalTexture),
    occlusionTexture: infoOf(source.occlusionTexture),
    emissiveTexture: infoOf(source.emissiveTexture),
    emissiveFactor: emissive.some((value) => value > 0) ? emissive.map(toLinear) : undefined,
    alphaMode: alphaMode === 'opaque' ? undefined : (alphaMode.toUpperCase() as GLTF.MaterialAlphaMode),
    alphaCutoff: alphaMode === 'mask' ? source.alphaCutoff : undefined,
    doubleSided: source.doubleSided || undefined,
    extensions: source.unlit ? { [UNLIT]: {} } : undefined,
  };
}

/** The materials of a new file, with those of the mesh's textures that are `kept`. */
export function addMaterials(edit: Edit, { materials, textures }: MeshData, kept: Set<number>): void {
  const { json } = edit;
  const infos = new Map([...kept].map((at) => [at, { index: addTexture(edit, textures[at]) }]));
  if (materials.length > 0)
    json.materials = materials.map((source) => materialOf(source, (at = -1) => infos.get(at)));
  if (materials.some(({ unlit }) => unlit)) (json.extensionsUsed ??= []).push(UNLIT);
}
