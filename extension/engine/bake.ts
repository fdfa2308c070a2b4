// Where nearly every face is a UV island of its own, no UVs on fewer faces can show the same picture. So the
// simplified mesh gets a new atlas, which native/ops/simplify/bake.kernels.cpp paints.
import type { MeshId, MeshInfo } from '../protocol/mesh';
import { TEXTURE_SLOTS, type TextureData } from '../protocol/mesh-data';
import type { Result } from '../protocol/operations';
import type { HostCall } from './host-call';
import { decodeImage, encodeImage, type DecodedTexture } from './images';

const KEEP_IMAGES_MILLISECONDS = 30_000;
/** The last mesh's images are kept for a while, so that a slider decodes them once. */
let kept: { mesh: MeshId; images: DecodedTexture[]; expiry: NodeJS.Timeout } | undefined;

async function imagesOf(call: HostCall, mesh: MeshId, textures: TextureData[]): Promise<DecodedTexture[]> {
  const images = kept?.mesh === mesh ? kept.images : [];
  for (const texture of textures.slice(images.length)) {
    call.progress('Decoding the texture', images.length / textures.length);
    const { wrapU, wrapV, nearest } = texture;
    images.push({ ...(await decodeImage(texture, call.signal)), wrapU, wrapV, nearest });
  }
  clearTimeout(kept?.expiry);
  kept = { mesh, images, expiry: setTimeout(() => (kept = undefined), KEEP_IMAGES_MILLISECONDS).unref() };
  return images;
}

const CAUSE = 'Nearly every face has a UV island of its own';

export function warnOfStretching(call: HostCall, reason: string): void {
  call.warn(`${CAUSE}, so a texture will look stretched. None was baked, because ${reason}.`);
}

/** Returns `simplified` itself, with a warning, where it cannot bake. */
export async function bakeTextures(
  call: HostCall,
  original: MeshId,
  simplified: MeshInfo,
): Promise<MeshInfo> {
  const giveUp = (reason: string) => {
    warnOfStretching(call, reason);
    return simplified;
  };
  const { materials, textures } = (
    await call.run<Result<'toData'>>('toData', { mesh: simplified.id, layout: 'own' })
  ).data;
  const slots = TEXTURE_SLOTS.filter((slot) => materials.some((material) => material[slot] !== undefined));
  if (slots.length === 0) return giveUp('the mesh has none');
  if (slots.includes('normalTexture'))
    return giveUp('a normal map holds only for the UVs that it was made for');

  let images: DecodedTexture[];
  try {
    images = await imagesOf(call, original, textures);
  } catch (error) {
    if (call.signal.aborted) throw error;
    return giveUp(`an image cannot be decoded: ${(error as Error).message}`);
  }

  const texels = images.reduce((sum, { width, height }) => sum + width * height, 0);
  // A photograph as PNG would outweigh the triangles that were saved.
  const mimeType = textures.every((texture) => texture.mimeType === 'image/jpeg')
    ? 'image/jpeg'
    : 'image/png';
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
    const bytes = await encodeImage(
      { width: atlas.size, height: atlas.size, data: atlas.data },
      mimeType,
      call.signal,
    );
    const name = slot.replace('Texture', '');
    baked.push({ name, mimeType, bytes, wrapU: 'clamp', wrapV: 'clamp', nearest: false });
    mesh = atlas.mesh.id;
  }
  call.warn(`${CAUSE}, so the result has new UVs, and its texture was baked from the original.`);
  return (await call.run<{ mesh: MeshInfo }>('withMaterials', { mesh, materials, textures: baked })).mesh;
}
