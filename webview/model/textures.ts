import {
  ClampToEdgeWrapping,
  LinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  Texture,
} from 'three';
import { TGALoader } from 'three/examples/jsm/loaders/TGALoader.js';
import { toFailure } from '../../extension/protocol/errors';
import type { DisplayTexture } from '../../extension/protocol/operations/display';

export interface SharedTexture {
  /** Null until it is ready, and after that if it could not be had. */
  texture: Texture | null;
  warning: string | null;
  ready: Promise<void>;
  retain(): SharedTexture;
  dispose(): void;
}

type Fetch = () => Promise<{ mimeType: string; bytes: Uint8Array }>;

const cache = new Map<string, SharedTexture>();

const WRAPS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

function fromTga(bytes: Uint8Array): ImageData {
  const { data, width, height } = new TGALoader().parse(bytes.slice().buffer);
  return new ImageData(new Uint8ClampedArray(data!), width!, height);
}

async function toBitmap(mimeType: string, bytes: Uint8Array): Promise<ImageBitmap> {
  try {
    const image = mimeType.endsWith('tga')
      ? fromTga(bytes)
      : new Blob([bytes as BlobPart], { type: mimeType });
    return await createImageBitmap(image, {
      imageOrientation: 'flipY',
      premultiplyAlpha: 'none',
      colorSpaceConversion: 'none',
    });
  } catch (cause) {
    throw new Error('it is damaged, or not a PNG, JPEG, WebP, BMP, GIF or TGA image', { cause });
  }
}

async function decode({ wrapU, wrapV, nearest }: DisplayTexture, fetch: Fetch): Promise<Texture> {
  const { mimeType, bytes } = await fetch();
  const texture = new Texture(await toBitmap(mimeType, bytes));
  texture.wrapS = WRAPS[wrapU];
  texture.wrapT = WRAPS[wrapV];
  texture.magFilter = nearest ? NearestFilter : LinearFilter;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}

/** An image is fetched and decoded once, however many results of the mesh use it. */
export function acquireTexture(description: DisplayTexture, fetch: Fetch): SharedTexture {
  const key = JSON.stringify(description);
  const known = cache.get(key);
  if (known && !known.warning) return known.retain();
  let holders = 1;
  const shared: SharedTexture = {
    texture: null,
    warning: null,
    ready: decode(description, fetch).then(
      (texture) => void (shared.texture = texture),
      (error) =>
        void (shared.warning = `The texture ${description.name} is not shown: ${toFailure(error).message}`),
    ),
    retain() {
      holders++;
      return shared;
    },
    dispose() {
      if (--holders > 0) return;
      if (cache.get(key) === shared) cache.delete(key);
      void shared.ready.then(() => {
        shared.texture?.dispose();
        (shared.texture?.image as ImageBitmap | undefined)?.close();
      });
    },
  };
  cache.set(key, shared);
  return shared;
}
