// Gives every accessor its place in a buffer view, and drops the data that edits have replaced.
import type { GLTF } from '@gltf-transform/core';
import { AccessorDecoder, type Place } from './accessors';
import {
  ARRAY_TYPES,
  boundsOf,
  bytesOf,
  COMPONENTS,
  componentTypeOf,
  elementBytes,
  indicesOf,
  pick,
} from './components';
import type { Container, Loose } from './container';
import { DRACO, type DracoCodec, type PackedPrimitive } from './draco';
import { filtered, packedViewOf } from './meshopt';
import {
  accessorReferences,
  accessorViewReferences,
  closeGaps,
  indexReferences,
  indicesAt,
  primitivesIn,
  vertexReferences,
  wholeViewReferences,
} from './references';
import { padded, type Role, type StoredView, Streams } from './streams';

/** A file whose views are not yet laid out in a buffer. */
export interface Stored {
  json: GLTF.IGLTF;
  views: StoredView[];
}

export function requireExtension(json: GLTF.IGLTF, name: string): void {
  json.extensionsUsed = [...new Set(json.extensionsUsed).add(name)];
  json.extensionsRequired = [...new Set(json.extensionsRequired).add(name)];
}

/** Takes the primitive's accessors out of `loose` if it packs them. */
async function packWithDraco(
  { json, views }: Stored,
  { attributes, indices, targets }: GLTF.IMeshPrimitive,
  loose: Map<number, Loose>,
  codec: DracoCodec,
): Promise<PackedPrimitive | undefined> {
  const held = Object.entries(attributes).map(([semantic, at]): [string, Loose] => [
    semantic,
    loose.get(at)!,
  ]);
  const encoded = await codec.encode(loose.get(indices!)!.array, held, targets !== undefined);
  if (!encoded) return undefined;
  // Encoding joins and parts vertices, so only decoding tells their number and their bounds.
  const { bytes, ids } = encoded;
  const types = new Map(held.map(([semantic, { array }]) => [ids[semantic], componentTypeOf(array)]));
  const { vertices, corners, attributes: arrays } = await codec.decode(bytes, types);
  const accessors = json.accessors!;
  if (targets && vertices !== accessors[attributes.POSITION].count) return undefined;
  for (const [semantic, { width }] of held) {
    const accessor = accessors[attributes[semantic]];
    Object.assign(
      accessor,
      { count: vertices },
      accessor.min && boundsOf({ array: arrays.get(ids[semantic])!, width }),
    );
    loose.delete(attributes[semantic]);
  }
  const componentType = componentTypeOf(indicesOf(new Uint32Array(), vertices).array);
  Object.assign(accessors[indices!], { count: corners.length, componentType });
  loose.delete(indices!);
  requireExtension(json, DRACO);
  const view = { buffer: 0, byteLength: bytes.length };
  return { bufferView: views.push({ view, chunks: [bytes] }) - 1, attributes: ids };
}

/** Returns false where that would save nothing. */
function storeSparse(streams: Streams, accessor: GLTF.IAccessor, { array, width }: Loose): boolean {
  const used = [...Array(accessor.count).keys()].filter((row) =>
    array.subarray(row * width, (row + 1) * width).some((value) => value !== 0),
  );
  const rows = indicesOf(Uint32Array.from(used), accessor.count).array;
  const size = elementBytes(accessor);
  if (rows.byteLength + used.length * size >= array.byteLength) return false;
  if (used.length === 0) return true;
  const [indices, values] = [{ bufferView: 0, componentType: componentTypeOf(rows) }, { bufferView: 0 }];
  streams.add(indices, bytesOf(rows), { role: 'other', size: rows.BYTES_PER_ELEMENT });
  const changes = pick(array.slice(0, used.length * width), array, used, { width });
  streams.add(values, bytesOf(changes), { role: 'other', size });
  accessor.sparse = { count: used.length, indices, values };
  return true;
}

async function storeLoose(
  streams: Streams,
  accessor: GLTF.IAccessor,
  values: Loose,
  role: Role,
): Promise<void> {
  if (values.sparse && role === 'vertex' && storeSparse(streams, accessor, values)) return;
  const { meshopt, array } = values;
  const rows = meshopt && (await filtered(values, meshopt));
  streams.add(accessor, rows ?? bytesOf(array), {
    role,
    size: rows ? padded(elementBytes(accessor)) : elementBytes(accessor),
    meshopt: meshopt && {
      extension: meshopt.extension,
      mode: role === 'index' ? 'TRIANGLES' : 'ATTRIBUTES',
      filter: rows && meshopt.filter,
      kind: `${accessor.type} ${accessor.componentType} ${accessor.normalized}`,
    },
  });
}

/** An accessor's places, each with its rows' count and size. */
function placesOf(accessor: GLTF.IAccessor): [Place, number, number][] {
  const { sparse, count } = accessor;
  const size = elementBytes(accessor);
  if (!sparse) return [[accessor, count, size]];
  return [
    [accessor, count, size],
    [sparse.indices, sparse.count, ARRAY_TYPES.get(sparse.indices.componentType)!.BYTES_PER_ELEMENT],
    [sparse.values, sparse.count, size],
  ];
}

async function withViews(container: Container): Promise<Stored> {
  const { json } = container.edit();
  const views: StoredView[] = [];
  for (const view of json.bufferViews ?? [])
    views.push({ view, chunks: [await container.slice(packedViewOf(view)?.packed ?? view)] });
  return { json, views };
}

export async function store(container: Container): Promise<Stored> {
  const stored = await withViews(container);
  const { json, views } = stored;
  const { accessors = [] } = json;
  const decoder = new AccessorDecoder(container);
  const live = indicesAt(accessorReferences(json));
  const ever = [...indicesAt(accessorReferences(container.original)), ...container.loose.keys()];
  const dead = new Set(ever.filter((index) => !live.has(index)));
  const loose = new Map([...container.loose].filter(([index]) => live.has(index)));

  const packed = new Map<number | undefined, PackedPrimitive | undefined>();
  for (const primitive of primitivesIn(json)) {
    const { indices } = primitive;
    if (!packed.has(indices) && loose.get(indices!)?.draco)
      packed.set(indices, await packWithDraco(stored, primitive, loose, decoder.draco));
    const found = packed.get(indices);
    if (found) primitive.extensions = { ...primitive.extensions, [DRACO]: { ...found } };
  }

  const deadViews = indicesAt([
    ...[...dead].flatMap((index) => accessorViewReferences(accessors[index])),
    ...wholeViewReferences(container.original),
  ]);
  for (const view of indicesAt(wholeViewReferences(json))) deadViews.delete(view);

  const streams = new Streams(views);
  const [ofVertices, ofIndices] = [indicesAt(vertexReferences(json)), indicesAt(indexReferences(json))];
  for (const [index, accessor] of accessors.entries()) {
    if (dead.has(index)) continue;
    const role = ofVertices.has(index) ? 'vertex' : ofIndices.has(index) ? 'index' : 'other';
    if (loose.has(index)) await storeLoose(streams, accessor, loose.get(index)!, role);
    // What shared a view with replaced data moves out of it, byte for byte.
    if (!accessorViewReferences(accessor).some(([place]) => deadViews.has(place.bufferView))) continue;
    for (const [place, count, size] of placesOf(accessor)) {
      if (!deadViews.has(place.bufferView!)) continue;
      const { extension, packed } = packedViewOf(views[place.bufferView!].view) ?? {};
      // A filter works on whole rows, with their padding.
      const whole = packed?.filter === 'OCTAHEDRAL' || packed?.filter === 'COLOR' ? padded(size) : size;
      const packs = packed && (packed.mode !== 'ATTRIBUTES' || role === 'vertex' || whole % 4 === 0);
      streams.add(place, await decoder.rows(index, place, count, whole, true), {
        role: place === accessor ? role : 'other',
        size: whole,
        meshopt: packs
          ? { extension: extension!, mode: packed.mode, filter: packed.filter, kind: `${place.bufferView}` }
          : undefined,
      });
    }
  }
  await streams.compress();

  closeGaps(accessors, dead, accessorReferences(json), () => ({
    type: 'SCALAR' as const,
    componentType: COMPONENTS.float,
    count: 1,
  }));
  closeGaps(
    views,
    deadViews,
    [...accessors.flatMap(accessorViewReferences), ...wholeViewReferences(json)],
    () => ({
      view: { buffer: 0, byteLength: 4 },
      chunks: [new Uint8Array(4)],
    }),
  );
  return stored;
}
