// The files of a USD scene, on disk or in a USDZ archive, and the layers in them.
import { posix } from 'node:path';
import { at, EngineError } from '../../../protocol/errors';
import { Archive } from '../archive';
import { bufferOf } from '../bytes';
import type { TaskCall } from '../isolation/messages';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse } from '../refuse';
import { parseCrate } from './crate';
import { asTexts, type Spec } from './layer';
import { parseText } from './text';

export interface Asset {
  /** The same for the same file. */
  key: string;
  read: () => Promise<Uint8Array>;
  /** A file that it refers to. A refusal's message starts with the reference. */
  find: (reference: string) => Promise<Asset>;
}

export interface Layer extends Pick<Asset, 'key' | 'find'> {
  root: Spec;
}

/** A layer and its sublayers, strongest first. */
export type Stack = Layer[];

/** What is in an archive can refer only to what is in it too. */
function sceneInArchive(call: TaskCall, key: string, bytes: Uint8Array): Asset {
  const archive = new Archive(call, bytes);
  const named = (name: string) =>
    archive.entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  const assetOf = (entry: Archive['entries'][number]): Asset => ({
    key: `${key}[${entry.name}]`,
    read: () => archive.read(entry),
    async find(reference) {
      const local = reference.replaceAll('\\', '/');
      const found = named(posix.join(posix.dirname(entry.name), local)) ?? named(posix.normalize(local));
      return assetOf(found ?? refuse(`${quoted(reference)} is not in the archive`));
    },
  });
  return assetOf(
    archive.entries.find(({ name }) => /\.usd[ac]?$/i.test(name)) ??
      refuse('is a ZIP archive with no USD file in it'),
  );
}

export class UsdFiles {
  /** Why layers could not be had. */
  readonly absences = new Set<string>();
  private readonly layers = new Map<string, Layer>();
  private readonly stacks = new Map<Layer, Stack>();
  private readonly found = new Map<string, Layer | undefined>();
  private bytes = 0;

  constructor(private readonly call: TaskCall) {}

  async open(bytes: Uint8Array): Promise<Stack> {
    return this.stackOf(await this.layerOf(this.onDisk(undefined, bytes)));
  }

  async follow(from: Layer, reference: string): Promise<Stack | undefined> {
    const layer = await this.referredTo(from, reference);
    return layer && this.stackOf(layer);
  }

  private onDisk(path: string | undefined, bytes: Uint8Array): Asset {
    return {
      key: path ?? '',
      read: async () => bytes,
      find: async (reference) => {
        const file = await this.call.sideFiles.read(reference, path);
        return this.onDisk(file.path, file.bytes);
      },
    };
  }

  private async layerOf({ key, read, find }: Asset, isPacked = false): Promise<Layer> {
    if (this.layers.has(key)) return this.layers.get(key)!;
    const bytes = bufferOf(await read());
    checkLimit((this.bytes += bytes.length), LIMITS.unpackedBytes, 'bytes of layers');
    const head = new TextDecoder().decode(bytes.subarray(0, 256)).trimStart();
    const layer =
      head.startsWith('PK') && !isPacked
        ? await this.layerOf(sceneInArchive(this.call, key, bytes), true)
        : head.startsWith('PXR-USDC')
          ? { key, find, root: parseCrate(bytes) }
          : head.startsWith('#usda')
            ? { key, find, root: parseText(bytes) }
            : refuse(
                head.startsWith('version https://git-lfs')
                  ? 'is a Git LFS pointer. Run "git lfs pull" to fetch it'
                  : 'is not a USD file',
              );
    this.layers.set(key, layer);
    return layer;
  }

  private async referredTo(from: Layer, reference: string): Promise<Layer | undefined> {
    const key = `${from.key}\0${reference}`;
    if (this.found.has(key)) return this.found.get(key);
    const absent = (cause: string) => void this.absences.add(cause);
    // USD has plug-ins for other formats, such as MaterialX and Alembic.
    const asset = !/\.usd[acz]?$/i.test(reference)
      ? absent(`${quoted(reference)} is not a USD file`)
      : await from.find(reference).catch((error: unknown) => {
          if (error instanceof EngineError && error.kind === 'input') return absent(error.message);
          throw error;
        });
    const layer = asset && (await at(quoted(reference), () => this.layerOf(asset)));
    this.found.set(key, layer);
    return layer;
  }

  private async stackOf(top: Layer): Promise<Stack> {
    if (this.stacks.has(top)) return this.stacks.get(top)!;
    const layers = new Set<Layer>();
    const add = async (layer: Layer | undefined) => {
      if (!layer || layers.has(layer)) return;
      layers.add(layer);
      for (const below of asTexts(layer.root.field('subLayers')))
        await add(await this.referredTo(layer, below));
    };
    await add(top);
    return this.stacks.set(top, [...layers]).get(top)!;
  }
}
