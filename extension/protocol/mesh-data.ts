import type { AttributeInfo } from './mesh';

/** In `faceMaterials`, a face without a material. */
export const NO_MATERIAL = 0xffffffff;

export type Wrap = 'repeat' | 'clamp' | 'mirror';

export interface TextureData {
  name: string;
  mimeType: string;
  bytes: Uint8Array;
  wrapU: Wrap;
  wrapV: Wrap;
  nearest: boolean;
}

export const TEXTURE_SLOTS = [
  'colorTexture',
  'normalTexture',
  'metallicRoughnessTexture',
  'occlusionTexture',
  'emissiveTexture',
] as const;
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

/** Colours are sRGB from 0 to 1. A texture slot holds an index into the mesh's textures. */
export interface MaterialData extends Partial<Record<TextureSlot, number>> {
  name: string;
  color: number[];
  metallic: number;
  roughness: number;
  emissive: number[];
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  doubleSided: boolean;
  unlit: boolean;
}

export interface AttributeData extends AttributeInfo {
  values: Float32Array;
  /** Whether the file held it in bytes, and so may again. */
  eightBit?: boolean;
  /** Its values are labels, which are never blended. native/mesh/roles.hpp has the names that mean more. */
  whole?: boolean;
}

/** A whole mesh as plain values. native/mesh/mesh.hpp describes each field. */
export interface MeshData {
  positions: Float32Array | Float64Array;
  corners: Uint32Array;
  faceStarts: Uint32Array;
  attributes: AttributeData[];
  parts: string[];
  faceParts: Uint32Array;
  partSolids?: Uint32Array;
  materials: MaterialData[];
  faceMaterials: Uint32Array;
  textures: TextureData[];
  unit: string | null;
}
