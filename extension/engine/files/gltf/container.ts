// The JSON of a .gltf or .glb file, and the bytes that it refers to.
import type { GLTF } from '@gltf-transform/core';
import { EngineError } from '../../../protocol/errors';
import { bufferOf } from '../bytes';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, truncated } from '../refuse';
import type { SideFiles } from '../side-files';
import { boundsOf, componentTypeOf, type Values } from './components';
import type { Draco } from './draco';
import { type Meshopt, packedViewOf } from './meshopt';

export const [GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

/** Required extensions that change nothing but looks are passed over; any other must be among these. */
const UNDERSTOOD = [
  'KHR_draco_mesh_compression',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'EXT_meshopt_compression',
  'EXT_mesh_gpu_instancing',
  'KHR_accessor_float64',
];
const ONLY_LOOKS =
  /^[A-Z\d]+_(materials?|textures?|lights?|techniques|animation|audio|xmp|node|interactivity|structural|mesh_features|instance_features)|^CESIUM_RTC$/;

function splitGlb(file: Buffer): { text: Uint8Array; binary?: Uint8Array } {
  const cutShort = (length: number) => truncated(`at byte ${file.length} of ${length}`);
  if (file.length < 20) cutShort(20);
  if (file.readUInt32LE(4) !== 2)
    refuse(`is GLB version ${file.readUInt32LE(4)}, and only version 2 is read`);
  const chunks = new Map<number, Uint8Array>();
  const length = Math.min(file.length, file.readUInt32LE(8));
  let end = 12;
  for (let at = end; at + 8 <= length; at = end) {
    end = at + 8 + file.readUInt32LE(at);
    if (end > file.length) cutShort(Math.max(end, file.readUInt32LE(8)));
    if (!chunks.has(file.readUInt32LE(at + 4)))
      chunks.set(file.readUInt32LE(at + 4), file.subarray(at + 8, end));
  }
  if (!chunks.has(BINARY_CHUNK) && file.readUInt32LE(8) >= end + 8) cutShort(file.readUInt32LE(8));
  return {
    text: chunks.get(JSON_CHUNK) ?? refuse('byte 12: the JSON chunk is missing'),
    binary: chunks.get(BINARY_CHUNK),
  };
}

/** V8's message gives a position, or else quotes the text from ten characters before it. */
function positionOf(message: string, text: string): number {
  if (message.includes('end of JSON')) return text.length;
  const [, context] = /, \.\.\."(.*)"(\.\.\.)? is not/s.exec(message) ?? [];
  return context ? text.indexOf(context) + 10 : Number(/position (\d+)/.exec(message)?.[1] ?? 0);
}

function parseJson(bytes: Uint8Array): GLTF.IGLTF {
  checkLimit(bytes.length, LIMITS.textBytes, 'bytes of JSON');
  // Some writers pad the chunk with zeros.
  const length = bytes.findLastIndex((byte) => byte !== 0) + 1;
  const text = new TextDecoder().decode(bytes.subarray(0, length));
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = positionOf(message, text);
    const line = `line ${text.slice(0, position).split('\n').length}`;
    if (position >= text.trimEnd().length) truncated(`on ${line}, inside its JSON`);
    const cause = message.replace(/(, (\.\.\.)?"| in JSON at ).*/s, '').replace(/\p{Cc}/gu, '?');
    return refuse(`${line}: the JSON is not valid: ${cause}`);
  }
}

export function extensionOf<Content>(
  owner: { extensions?: Record<string, unknown> } | undefined,
  name: string,
): Content | undefined {
  return owner?.extensions?.[name] as Content | undefined;
}

/** The item that an index refers to. `kind` names the list, as in "accessors". */
export function itemOf<Item>(list: Item[] | undefined, index: number | undefined, kind: string): Item {
  const item = Number.isInteger(index) ? list?.[index as number] : undefined;
  return (
    item ?? refuse(`refers to ${kind}[${String(JSON.stringify(index)).slice(0, 20)}], which is not there`)
  );
}

/** JSON of another shape than the schema's fails wherever it is first used. */
export async function asGltf<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const isOurs = error instanceof EngineError || Object.hasOwn(Object(error) as object, 'errno');
    throw isOurs ? error : new EngineError('input', `is not valid glTF: ${briefCause(error)}`);
  }
}

/** What a file's URIs and buffers hold. Each is read once, and never again when the file changes on disk. */
class Resources {
  private readonly files = new Map<string, Promise<Uint8Array>>();
  private readonly buffers = new Map<number, Promise<Uint8Array>>();
  private bytesRead = 0;

  constructor(
    readonly json: GLTF.IGLTF,
    readonly indent = '  ',
    private readonly binary?: Uint8Array,
    private readonly sideFiles?: SideFiles,
  ) {}

  resolve(uri: string): Promise<Uint8Array> {
    if (!this.files.has(uri)) this.files.set(uri, this.read(uri));
    return this.files.get(uri)!;
  }

  buffer(index: number): Promise<Uint8Array> {
    if (!this.buffers.has(index)) this.buffers.set(index, this.load(index));
    return this.buffers.get(index)!;
  }

  private async read(uri: string): Promise<Uint8Array> {
    if (/^data:/i.test(uri)) return Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64');
    const decoded = uri.replace(/(%[\da-f]{2})+/gi, (escapes) =>
      Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
    );
    // Some exporters do not escape names, which may then hold a "%".
    const sideFiles = this.sideFiles!;
    const file = await sideFiles
      .read(decoded)
      .catch((error) => sideFiles.read(uri).catch(() => Promise.reject(error)));
    checkLimit((this.bytesRead += file.bytes.length), LIMITS.unpackedBytes, 'bytes of buffers and images');
    return file.bytes;
  }

  private async load(index: number): Promise<Uint8Array> {
    const { uri } = itemOf(this.json.buffers, index, 'buffers');
    if (uri === undefined) return this.binary ?? refuse(`buffers[${index}] has no data`);
    const bytes = await this.resolve(uri).catch((error) => refuse(`its buffer ${briefCause(error)}`));
    if (Buffer.from(bytes.subarray(0, 23)).toString() === 'version https://git-lfs') {
      refuse(`its buffer ${quoted(uri)} is a Git LFS pointer. Run "git lfs pull" to fetch it`);
    }
    return bytes;
  }
}

/** How an accessor is to be stored. */
export interface Packing {
  draco?: Draco;
  meshopt?: Meshopt;
  /** Where that is smaller. */
  sparse?: boolean;
}

/** The values of an accessor that an edit added. They get their buffer view when the file is written. */
export type Loose = Values & Packing;

/** Changes to a copy of a file's JSON. No accessor or view is taken out, so their indices hold. */
export interface Edit {
  json: GLTF.IGLTF;
  /** Returns its index. With `bounded`, it states its least and largest values. */
  addAccessor(values: Loose, fields?: Partial<GLTF.IAccessor> & { bounded?: boolean }): number;
  /** Returns a URI for an image. */
  attach(bytes: Uint8Array): string;
  finish(): Container;
}

export class Container {
  private constructor(
    private readonly resources: Resources,
    readonly json = resources.json,
    readonly loose: ReadonlyMap<number, Loose> = new Map(),
    private readonly attached: ReadonlyMap<string, Uint8Array> = new Map(),
  ) {}

  static empty(): Container {
    return new Container(new Resources({ asset: { version: '2.0', generator: 'Mesh Lens' } }));
  }

  static of(bytes: Uint8Array, sideFiles: SideFiles): Container {
    const file = bufferOf(bytes);
    const { text, binary } =
      file.length >= 4 && file.readUInt32LE(0) === GLB_MAGIC
        ? splitGlb(file)
        : { text: file, binary: undefined };
    const json = parseJson(text);

    const version = String(
      json.asset?.version ?? refuse('is JSON, but not glTF: it has no "asset" with a version'),
    );
    if (!version.startsWith('2')) refuse(`is glTF ${quoted(version)}, and only version 2 is read`);
    const unknown = json.extensionsRequired?.find(
      (name) => !UNDERSTOOD.includes(name) && !ONLY_LOOKS.test(name),
    );
    if (unknown) refuse(`requires the glTF extension ${quoted(unknown)}, which Mesh Lens does not read`);
    const start = Buffer.from(text.subarray(0, 32)).toString();
    const indent = text === file ? (/\{\r?\n([ \t]*)/.exec(start)?.[1] ?? '') : undefined;
    return new Container(new Resources(json, indent, binary, sideFiles));
  }

  /** For its JSON as a .gltf file: that of the source, and none for one that is all on one line. */
  get indent(): string {
    return this.resources.indent;
  }

  /** Before any edit. */
  get original(): GLTF.IGLTF {
    return this.resources.json;
  }

  /** A refusal's message starts with the file's name. */
  async resolve(uri: string): Promise<Uint8Array> {
    return this.attached.get(uri) ?? this.resources.resolve(uri);
  }

  /** The bytes of a buffer view, or of an extension that has the same fields. */
  async slice({
    buffer,
    byteOffset = 0,
    byteLength,
  }: Pick<GLTF.IBufferView, 'buffer' | 'byteOffset' | 'byteLength'>): Promise<Uint8Array> {
    const bytes = await this.resources.buffer(buffer);
    if (!(byteOffset >= 0 && byteLength >= 0 && byteOffset + byteLength <= bytes.length)) {
      refuse(
        `buffers[${buffer}] ends at byte ${bytes.length}, but is read up to byte ${byteOffset + byteLength}. Is it truncated?`,
      );
    }
    return bytes.subarray(byteOffset, byteOffset + byteLength);
  }

  /** Reads what the scene did not need. A missing image is no fault. */
  async readAll(): Promise<void> {
    for (const { uri } of this.json.images ?? []) if (uri) await this.resolve(uri).catch(() => undefined);
    for (const view of this.json.bufferViews ?? []) await this.slice(packedViewOf(view)?.packed ?? view);
  }

  edit(): Edit {
    // Buffers and images may hold megabytes of text, which are shared.
    const { buffers, images, ...rest } = this.json;
    const json = { ...structuredClone(rest), buffers, images: images?.map((image) => ({ ...image })) };
    const [loose, attached] = [new Map(this.loose), new Map(this.attached)];
    return {
      json,
      addAccessor(values, { bounded, ...fields } = {}) {
        const { array, width, normalized } = values;
        const accessors = (json.accessors ??= []);
        loose.set(accessors.length, values);
        const type = (width === 1 ? 'SCALAR' : `VEC${width}`) as GLTF.AccessorType;
        const accessor = {
          type,
          ...fields,
          componentType: componentTypeOf(array),
          count: array.length / width,
        };
        return (
          accessors.push({
            ...accessor,
            ...(normalized && { normalized }),
            ...(bounded && boundsOf(values)),
          }) - 1
        );
      },
      attach(bytes) {
        const uri = `attached:${attached.size}`;
        attached.set(uri, bytes);
        return uri;
      },
      finish: () => new Container(this.resources, json, loose, attached),
    };
  }
}
