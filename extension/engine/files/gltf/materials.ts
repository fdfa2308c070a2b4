import type { GLTF } from '@gltf-transform/core';
import {
  type MaterialData,
  NO_MATERIAL,
  TEXTURE_SLOTS,
  type TextureSlot,
  type Wrap,
} from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { plainMaterial, TextureList } from '../materials';
import { toSrgb } from '../srgb';
import { type Container, extensionOf, itemOf } from './container';
import { NEAREST, WRAP_CODES } from './conventions';

export type Reporter = Pick<HostCall, 'warn' | 'progress'>;

/** For a file that is read again. Opening it has said all that there is to say. */
export const SILENT: Reporter = { warn() {}, progress() {} };

/** Which UVs a material's textures use, and where KHR_texture_transform moves them. */
export interface UvChoice {
  texCoord: number;
  offset: number[];
  rotation: number;
  scale: number[];
}

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
  glossinessFactor?: number;
}

const specularGlossiness = (material: GLTF.IMaterial) =>
  extensionOf<SpecularGlossiness>(material, 'KHR_materials_pbrSpecularGlossiness');

export function texturesOf(material: GLTF.IMaterial): Partial<Record<TextureSlot, GLTF.ITextureInfo>> {
  return {
    colorTexture:
      specularGlossiness(material)?.diffuseTexture ?? material.pbrMetallicRoughness?.baseColorTexture,
    normalTexture: material.normalTexture,
    metallicRoughnessTexture: material.pbrMetallicRoughness?.metallicRoughnessTexture,
    occlusionTexture: material.occlusionTexture,
    emissiveTexture: material.emissiveTexture,
  };
}

function uvChoiceOf(info?: GLTF.ITextureInfo): UvChoice {
  const {
    texCoord = info?.texCoord ?? 0,
    offset = [0, 0],
    rotation = 0,
    scale = [1, 1],
  } = extensionOf<Partial<UvChoice>>(info, 'KHR_texture_transform') ?? {};
  return { texCoord, offset, rotation, scale };
}

const firstUvChoice = (material: GLTF.IMaterial) =>
  uvChoiceOf(Object.values(texturesOf(material)).find((info) => info));

/** A mesh has one set of UVs, so the first texture that a material has decides where all of them lie. */
const liesLikeFirst = (material: GLTF.IMaterial, info: GLTF.ITextureInfo) =>
  JSON.stringify(uvChoiceOf(info)) === JSON.stringify(firstUvChoice(material));

export const hasUnplacedTextures = (material: GLTF.IMaterial): boolean =>
  Object.values(texturesOf(material)).some((info) => info && !liesLikeFirst(material, info));

const wrapOf = (code?: number): Wrap =>
  code === WRAP_CODES.clamp ? 'clamp' : code === WRAP_CODES.mirror ? 'mirror' : 'repeat';

/** The materials that the scene uses, in the order of their first use. */
export class MaterialList {
  readonly materials: MaterialData[] = [];
  readonly textureList: TextureList;
  private readonly indices = new Map<number, number>();
  private warned = false;

  constructor(
    private readonly call: Reporter,
    private readonly container: Container,
  ) {
    this.textureList = new TextureList(call);
  }

  uvChoice(index: number | undefined): UvChoice {
    const material = index === undefined ? {} : itemOf(this.container.json.materials, index, 'materials');
    return firstUvChoice(material);
  }

  async add(index: number | undefined): Promise<number> {
    if (index === undefined) return NO_MATERIAL;
    if (!this.indices.has(index)) this.indices.set(index, this.materials.push(await this.convert(index)) - 1);
    return this.indices.get(index)!;
  }

  private async convert(index: number): Promise<MaterialData> {
    const source = itemOf(this.container.json.materials, index, 'materials');
    const glossy = specularGlossiness(source);
    const {
      baseColorFactor = [1, 1, 1, 1],
      metallicFactor = 1,
      roughnessFactor = 1,
    } = source.pbrMetallicRoughness ?? {};
    const material = plainMaterial(String(source.name || `material ${index}`), {
      color: (glossy?.diffuseFactor ?? baseColorFactor).map(toSrgb),
      metallic: glossy ? 0 : Number(metallicFactor) || 0,
      roughness: Number(glossy ? 1 - (glossy.glossinessFactor ?? 1) : roughnessFactor) || 0,
      emissive: (source.emissiveFactor ?? [0, 0, 0]).map(toSrgb),
      alphaMode: source.alphaMode === 'BLEND' ? 'blend' : source.alphaMode === 'MASK' ? 'mask' : 'opaque',
      alphaCutoff: Number(source.alphaCutoff ?? 0.5) || 0,
      doubleSided: source.doubleSided === true,
      unlit: extensionOf(source, 'KHR_materials_unlit') !== undefined,
    });

    const infos = texturesOf(source);
    for (const slot of TEXTURE_SLOTS) {
      const info = infos[slot];
      if (!info) continue;
      if (liesLikeFirst(source, info)) {
        material[slot] = await this.addTexture(info.index);
      } else if (!this.warned && (slot === 'normalTexture' || slot === 'emissiveTexture')) {
        this.call.warn(
          'A normal or glow map lies otherwise than the colour map, so it is not drawn. A saved glTF file keeps it.',
        );
        this.warned = true;
      }
    }
    // The factor alone would light the whole surface.
    if (infos.emissiveTexture && material.emissiveTexture === undefined) material.emissive = [0, 0, 0];
    return material;
  }

  private addTexture(index: number): Promise<number | undefined> | undefined {
    const { json } = this.container;
    const texture = itemOf(json.textures, index, 'textures');
    const others = ['EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu', 'MSFT_texture_dds'];
    const source = [texture, ...others.map((name) => extensionOf<GLTF.ITexture>(texture, name))].find(
      (owner) => owner?.source !== undefined,
    )?.source;
    if (source === undefined) return undefined;

    const { uri, bufferView, name } = itemOf(json.images, source, 'images');
    const { wrapS, wrapT, magFilter } = json.samplers?.[texture.sampler ?? -1] ?? {};
    return this.textureList.add(
      String(source),
      String(name || (uri && !uri.startsWith('data:') ? uri : `image ${source}`)),
      () =>
        uri
          ? this.container.resolve(uri)
          : this.container.slice(itemOf(json.bufferViews, bufferView, 'bufferViews')),
      { wrapU: wrapOf(wrapS), wrapV: wrapOf(wrapT), nearest: magFilter === NEAREST },
    );
  }
}
