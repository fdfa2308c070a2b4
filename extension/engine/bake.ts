// Where nearly every face is a UV island of its own, no UVs on fewer faces can show the same picture. So the
// simplified mesh gets a new atlas, which native/ops/simplify/bake.kernels.cpp paints.
import { decode as decodeJpeg } from 'jpeg-js';
import { PNG } from 'pngjs';

import type { MeshId, MeshInfo } from '../protocol/mesh';
import { TEXTURE_SLOTS, type TextureData } from '../protocol/mesh-data';
import type { Result } from '../protocol/operations';
import type { HostCall } from './host-call';

const MOST_PIXELS = 2 ** 26;
const PAETH_FILTER = 4;

interface Pixels {
  width: number;
  height: number;
  data: Uint8Array;
}

function pixelsOf({ mimeType, bytes }: TextureData): Pixels {
  if (mimeType === 'image/jpeg') {
    return decodeJpeg(bytes, {
      useTArray: true,
      maxResolutionInMP: MOST_PIXELS / 1e6 + 1,
      maxMemoryUsageInMB: 2048,
    });
  }
  if (mimeType !== 'image/png') throw new Error('it is neither PNG nor JPEG');
  const file = Buffer.from(bytes);
  if (file.readUInt32BE(16) * file.readUInt32BE(20) > MOST_PIXELS)
    throw new Error('it is larger than 8192 × 8192');
  return PNG.sync.read(file);
}

function textureOf(name: string, size: number, data: Uint8Array): TextureData {
  const png = Object.assign(new PNG(), { width: size, height: size, data: Buffer.from(data) });
  const bytes = PNG.sync.write(png, { filterType: PAETH_FILTER });
  return { name, mimeType: 'image/png', bytes, wrapU: 'clamp', wrapV: 'clamp', nearest: false };
}

/** Returns `simplified` itself, with a warning, where it cannot bake. */
export async function bakeTextures(
  call: HostCall,
  original: MeshId,
  simplified: MeshInfo,
): Promise<MeshInfo> {
  const report = (outcome: string) =>
    call.warn(`Nearly every face has a UV island of its own, so ${outcome}.`);
  const giveUp = (reason: string) => {
    report(`a texture will look stretched. None was baked, because ${reason}`);
    return simplified;
  };
  const { materials, textures } = (await call.run<Result<'toData'>>('toData', { mesh: simplified.id })).data;
  const slots = TEXTURE_SLOTS.filter((slot) => materials.some((material) => material[slot] !== undefined));
  if (slots.length === 0) return giveUp('the mesh has none');
  if (slots.includes('normalTexture'))
    return giveUp('a normal map holds only for the UVs that it was made for');

  let images: (Pixels & Omit<TextureData, 'bytes'>)[];
  try {
    images = textures.map((texture) => {
      const { width, height, data } = pixelsOf(texture);
      return { ...texture, bytes: undefined, width, height, data };
    });
  } catch (error) {
    return giveUp(`an image cannot be decoded: ${(error as Error).message}`);
  }

  const texels = images.reduce((sum, { width, height }) => sum + width * height, 0);
  const baked: TextureData[] = [];
  let mesh = simplified.id;
  for (const slot of slots) {
    const imageOf = materials.map((material) => material[slot] ?? null);
    const params = { mesh: simplified.id, other: original, images, imageOf, texels };
    const atlas = await call.run<{ mesh: MeshInfo; size: number; data: Uint8Array } | null>(
      'bakeTexture',
      params,
    );
    if (!atlas) return giveUp('the triangles are too many for one atlas');
    for (const material of materials) if (material[slot] !== undefined) material[slot] = baked.length;
    baked.push(textureOf(slot.replace('Texture', ''), atlas.size, atlas.data));
    mesh = atlas.mesh.id;
  }
  report('the result has new UVs, and its texture was baked from the original');
  return (await call.run<{ mesh: MeshInfo }>('withMaterials', { mesh, materials, textures: baked })).mesh;
}
