import type { MaterialData, TextureData } from '../../protocol/mesh-data';
import { EngineError } from '../../protocol/errors';
import type { HostCall } from '../host-call';
import { bufferOf } from './bytes';
import { LIMITS } from './limits';
import { quoted } from './refuse';
import type { SideFiles } from './side-files';

/** For a material that its file names but does not describe. It is the grey that MTL has by default. */
export const UNPAINTED = [0.8, 0.8, 0.8, 1];

export function plainMaterial(name: string, fields: Partial<MaterialData> = {}): MaterialData {
  return {
    name,
    color: [1, 1, 1, 1],
    metallic: 0,
    roughness: 1,
    emissive: [0, 0, 0],
    alphaMode: (fields.color?.[3] ?? 1) < 1 ? 'blend' : 'opaque',
    alphaCutoff: 0.5,
    doubleSided: false,
    unlit: false,
    ...fields,
  };
}

const IMAGE_TYPES = [
  { mimeType: 'image/png', extension: 'png', start: /^\x89PNG/ },
  { mimeType: 'image/jpeg', extension: 'jpg', start: /^\xff\xd8\xff/ },
  { mimeType: 'image/webp', extension: 'webp', start: /^RIFF....WEBP/s },
  { mimeType: 'image/avif', extension: 'avif', start: /^....ftypavif/s },
  { mimeType: 'image/gif', extension: 'gif', start: /^GIF8/ },
  { mimeType: 'image/bmp', extension: 'bmp', start: /^BM/ },
  { mimeType: 'image/tiff', extension: 'tif', start: /^(II\*|MM.\*)/s, undrawable: true },
  { mimeType: 'image/ktx2', extension: 'ktx2', start: /^\xabKTX 20/, undrawable: true },
  { mimeType: 'image/vnd-ms.dds', extension: 'dds', start: /^DDS /, undrawable: true },
  // It has no signature, so the name must tell.
  { mimeType: 'image/x-tga', extension: 'tga' },
];

export function imageExtension(texture: TextureData): string {
  return IMAGE_TYPES.find(({ mimeType }) => mimeType === texture.mimeType)?.extension ?? 'bin';
}

/** By its first bytes, or by its name for a type that has no signature. */
export function imageTypeOf(name: string, bytes: Uint8Array) {
  const head = Buffer.from(bytes.subarray(0, 32)).toString('latin1');
  return IMAGE_TYPES.find(
    ({ start, extension }) => start?.test(head) ?? name.toLowerCase().endsWith(`.${extension}`),
  );
}

/** False where the image is known to be opaque all over. */
export function mayHaveAlpha({ mimeType, bytes }: TextureData): boolean {
  if (mimeType !== 'image/png') return mimeType !== 'image/jpeg';
  // A bit of the header's colour type says so, or else a chunk that lists the transparent colours.
  return (bytes[25] & 4) !== 0 || bufferOf(bytes).includes('tRNS');
}

export type Sampling = Partial<Pick<TextureData, 'wrapU' | 'wrapV' | 'nearest'>>;

/** Collects a mesh's textures, each once. One that cannot be had is a warning, and has no index. */
export class TextureList {
  readonly textures: TextureData[] = [];
  private readonly indices = new Map<string, number | undefined>();
  private bytes = 0;

  constructor(private readonly call: Pick<HostCall, 'warn'>) {}

  /** `key` tells one image from another. `load` refuses with a message that names the image. */
  async add(
    key: string,
    name: string,
    load: () => Uint8Array | Promise<Uint8Array>,
    sampling: Sampling = {},
  ): Promise<number | undefined> {
    const settings = { wrapU: 'repeat', wrapV: 'repeat', nearest: false, ...sampling } as const;
    const identity = JSON.stringify([key, settings]);
    if (this.indices.has(identity)) return this.indices.get(identity);
    let index: number | undefined;
    try {
      index = this.textures.push({ name, ...this.identify(name, await load()), ...settings }) - 1;
    } catch (error) {
      if (!(error instanceof EngineError) || error.kind !== 'input') throw error;
      this.call.warn(`The texture ${error.message}.`);
    }
    this.indices.set(identity, index);
    return index;
  }

  addFile(
    sideFiles: Pick<SideFiles, 'read'>,
    reference: string,
    from?: string,
    sampling?: Sampling,
  ): Promise<number | undefined> {
    const name = reference.split(/[\\/]/).at(-1) ?? reference;
    return this.add(
      `${from}|${reference}`,
      name,
      async () => (await sideFiles.read(reference, from)).bytes,
      sampling,
    );
  }

  /** Only images are taken in, so that a mesh cannot have another file of the user's saved along with it. */
  private identify(name: string, bytes: Uint8Array): { mimeType: string; bytes: Uint8Array } {
    const fail = (cause: string) => new EngineError('input', `${quoted(name)} ${cause}`);
    const head = Buffer.from(bytes.subarray(0, 32)).toString('latin1');
    if (head.startsWith('version https://git-lfs'))
      throw fail('is a Git LFS pointer. Run "git lfs pull" to fetch it');
    const type = imageTypeOf(name, bytes);
    if (!type) throw fail('is not an image in a known format');
    if ((this.bytes += bytes.length) > LIMITS.textureBytes)
      throw fail('is past the limit on all textures together');
    if (type.undrawable)
      this.call.warn(
        `The texture ${quoted(name)} is ${type.extension.toUpperCase()}, which cannot be drawn.`,
      );
    return { mimeType: type.mimeType, bytes };
  }
}
