// Writes a file's JSON with all its data in one buffer. A .gltf file embeds that, so it needs no side files.
import { writeFile } from 'node:fs/promises';
import { EngineError } from '../../../protocol/errors';
import { LIMITS } from '../limits';
import { imageTypeOf } from '../materials';
import { BINARY_CHUNK, type Container, GLB_MAGIC, JSON_CHUNK } from './container';
import { packedViewOf } from './meshopt';
import { requireExtension, store, type Stored } from './store';
import { padded } from './streams';

export type GltfFormat = 'gltf' | 'glb';

const lengthOf = (chunks: Uint8Array[]) => chunks.reduce((sum, { length }) => sum + length, 0);

const dataUri = (type: string, chunks: Uint8Array[]) =>
  `data:${type};base64,${Buffer.concat(chunks).toString('base64')}`;

/** A list of numbers stays on one line. No string holds a line break, so none is touched. */
const asText = (json: object, indent: string) =>
  JSON.stringify(json, undefined, indent).replace(/\[\n[-+\d.e,\s]+\]/g, (list) => list.replace(/\s+/g, ''));

/** Those that are named by a URI and were found. A file that is no image stays out, and its name stays. */
async function namedImages(container: Container, { json }: Stored) {
  const found = [];
  for (const image of json.images ?? []) {
    const bytes = image.uri && (await container.resolve(image.uri).catch(() => undefined));
    const mimeType = bytes && imageTypeOf(image.uri!, bytes)?.mimeType;
    if (bytes && mimeType) found.push({ image, bytes, mimeType });
  }
  return found;
}

/** Returns the buffer's bytes. A packed view stands in a second buffer, which has none. */
function layOut({ json, views }: Stored): Uint8Array[] {
  const multiple = json.extensionsUsed?.includes('EXT_structural_metadata') ? 8 : 4;
  const all: Uint8Array[] = [];
  const fallbacks: Record<string, unknown> = {};
  let [end, unpackedEnd] = [0, 0];
  for (const { view, chunks } of views) {
    const { extension, packed } = packedViewOf(view) ?? {};
    Object.assign(packed ?? view, { buffer: 0, byteOffset: end });
    const length = lengthOf(chunks);
    for (const chunk of chunks) all.push(chunk);
    all.push(new Uint8Array(padded(length, multiple) - length));
    end += padded(length, multiple);
    if (!extension) continue;
    Object.assign(view, { buffer: 1, byteOffset: unpackedEnd });
    unpackedEnd += padded(view.byteLength, multiple);
    fallbacks[extension] = { fallback: true };
  }
  for (const extension of Object.keys(fallbacks)) requireExtension(json, extension);
  const { name, extras } = json.buffers?.[0] ?? {};
  const buffers = [
    { name, extras, byteLength: end },
    { byteLength: unpackedEnd, extensions: fallbacks },
  ];
  json.buffers = views.length > 0 ? buffers.filter(({ byteLength }) => byteLength > 0) : undefined;
  json.bufferViews = views.length > 0 ? views.map(({ view }) => view) : undefined;
  return all;
}

const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

/** Many small chunks would each be a call to the system. */
function* joined(chunks: Uint8Array[]): Generator<Uint8Array> {
  const MEGABYTE = 2 ** 20;
  let [batch, length]: [Uint8Array[], number] = [[], 0];
  for (const chunk of chunks) {
    if (length + chunk.length > MEGABYTE) {
      yield batch.length === 1 ? batch[0] : Buffer.concat(batch);
      [batch, length] = [[], 0];
    }
    batch.push(chunk);
    length += chunk.length;
  }
  yield batch.length === 1 ? batch[0] : Buffer.concat(batch);
}

export async function writeGltf(container: Container, format: GltfFormat, file: string): Promise<void> {
  const stored = await store(container);
  const { json, views } = stored;
  const images = await namedImages(container, stored);
  const size = lengthOf([...views.flatMap(({ chunks }) => chunks), ...images.map(({ bytes }) => bytes)]);
  // A .gltf file holds its data as Base64, which takes four characters for three bytes.
  if (size > (format === 'glb' ? LIMITS.fileBytes : 0.7 * LIMITS.textBytes)) {
    throw new EngineError(
      'usage',
      `the mesh is too large for a .${format} file. Save it as ${format === 'glb' ? '.ply' : '.glb or .ply'}`,
    );
  }
  for (const { image, bytes, mimeType } of images) {
    if (format === 'glb') {
      const bufferView = views.push({ view: { buffer: 0, byteLength: bytes.length }, chunks: [bytes] }) - 1;
      Object.assign(image, { uri: undefined, bufferView, mimeType });
    } else if (!/^data:/i.test(image.uri!)) {
      image.uri = dataUri(mimeType, [bytes]);
    }
  }
  const binary = layOut(stored);

  if (format === 'gltf') {
    if (json.buffers) json.buffers[0].uri = dataUri('application/octet-stream', binary);
    return writeFile(file, asText(json, container.indent));
  }
  const text = Buffer.from(JSON.stringify(json));
  const spaces = Buffer.alloc(padded(text.length) - text.length, ' ');
  const chunks = [
    words(padded(text.length), JSON_CHUNK),
    text,
    spaces,
    ...(json.buffers ? [words(lengthOf(binary), BINARY_CHUNK)] : []),
    ...binary,
  ];
  return writeFile(file, joined([words(GLB_MAGIC, 2, 12 + lengthOf(chunks)), ...chunks]));
}
