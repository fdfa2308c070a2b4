// Every place in a file that is known to name an accessor or a buffer view.
import type { GLTF } from '@gltf-transform/core';
import { extensionOf } from './container';
import { DRACO } from './draco';

/** An object, and the key under which it holds an index. */
export type Reference = [holder: Record<string, number>, key: string];

const under = (holder: object | undefined, keys = Object.keys(holder ?? {})): Reference[] =>
  keys.flatMap((key) => (holder && key in holder ? [[holder as Reference[0], key] as Reference] : []));

export const indicesAt = (references: Reference[]) => new Set(references.map(([holder, key]) => holder[key]));

export const primitivesIn = ({ meshes = [] }: GLTF.IGLTF) => meshes.flatMap((mesh) => mesh.primitives);

export const instancesOf = (node: GLTF.INode) =>
  extensionOf<{ attributes: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing')?.attributes;

export const vertexReferences = (json: GLTF.IGLTF): Reference[] =>
  primitivesIn(json).flatMap(({ attributes, targets = [] }) =>
    [attributes, ...targets].flatMap((set) => under(set)),
  );

export const indexReferences = (json: GLTF.IGLTF): Reference[] =>
  primitivesIn(json).flatMap((primitive) => under(primitive, ['indices']));

export function accessorReferences(json: GLTF.IGLTF): Reference[] {
  const { nodes = [], skins = [], animations = [] } = json;
  return [
    ...vertexReferences(json),
    ...indexReferences(json),
    ...nodes.flatMap((node) => under(instancesOf(node))),
    ...skins.flatMap((skin) => under(skin, ['inverseBindMatrices'])),
    ...animations.flatMap(({ samplers }) =>
      samplers.flatMap((sampler) => under(sampler, ['input', 'output'])),
    ),
  ];
}

export const accessorViewReferences = (accessor: GLTF.IAccessor): Reference[] =>
  [accessor, accessor.sparse?.indices, accessor.sparse?.values].flatMap((place) =>
    under(place, ['bufferView']),
  );

/** To views that are used whole. */
export const wholeViewReferences = (json: GLTF.IGLTF): Reference[] =>
  [
    ...(json.images ?? []),
    ...primitivesIn(json).map((primitive) => extensionOf<object>(primitive, DRACO)),
  ].flatMap((holder) => under(holder, ['bufferView']));

/**
 * Takes the `dead` items out of a list. An extension that we do not know may name any other item by its index, so
 * only those move that `references` name. A gap that none of them can fill gets a `stub`.
 */
export function closeGaps<Item>(
  list: Item[],
  dead: Set<number>,
  references: Reference[],
  stub: (dead: Item) => Item,
): void {
  const movable = indicesAt(references);
  const moves = new Map<number, number>();
  for (const gap of [...dead].sort((a, b) => a - b)) {
    while (list.length > gap && dead.has(list.length - 1)) list.pop();
    if (gap >= list.length) break;
    if (movable.has(list.length - 1)) moves.set(list.length - 1, gap);
    list[gap] = movable.has(list.length - 1) ? list.pop()! : stub(list[gap]);
    dead.delete(gap);
  }
  for (const [holder, key] of references) holder[key] = moves.get(holder[key]) ?? holder[key];
}
