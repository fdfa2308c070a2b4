// Which of a file's meshes are worked on together, and their faces as one mesh.
import type { GLTF } from '@gltf-transform/core';
import type { AttributeData, MeshData } from '../../../protocol/mesh-data';
import type { Piece } from '../../documents/document';
import { plainMaterial } from '../materials';
import { refuse } from '../refuse';
import { IDENTITY, type Transform } from '../scene';
import { AccessorDecoder, countOf } from './accessors';
import { channelsOf, toMesh } from './channels';
import { coordinatesOf, isInteger } from './components';
import type { Container } from './container';
import { DRACO } from './draco';
import { MESHOPT } from './meshopt';
import { everyRootOf, type MeshNode, meshNodesOf, transformsOf } from './nodes';
import { cornersOf, isSurface, triangleCount, vertexKeyOf } from './primitives';
import { joinedAtRims } from './rims';

/** A primitive that has faces. `meshes` are the one that it is in, and others that differ only in materials. */
export interface Patch {
  meshes: number[];
  slot: number;
  source: GLTF.IMeshPrimitive;
}

/** In its mesh, each patch is a material of its own, by which its faces are known again after a step. */
export interface Group extends Pick<Piece, 'name' | 'placements' | 'frame'> {
  patches: Patch[];
}

/** Meshes that hold the same geometry. */
interface Shape {
  meshes: number[];
  shown: MeshNode[];
  hidden: MeshNode[];
}

const nameOf = (json: GLTF.IGLTF, mesh: number) => String(json.meshes![mesh].name || `mesh ${mesh}`);

function hasFaces(json: GLTF.IGLTF, primitive: GLTF.IMeshPrimitive): boolean {
  const { attributes, indices = attributes.POSITION } = primitive;
  return (
    isSurface(primitive) && 'POSITION' in attributes && triangleCount(primitive, countOf(json, indices)) > 0
  );
}

function shapesOf(json: GLTF.IGLTF): Shape[] {
  const shapes = new Map<string, Shape>();
  const ofMesh = json.meshes!.map(({ primitives }, mesh) => {
    const key = JSON.stringify(primitives.map((each) => [vertexKeyOf(each), each.indices, each.mode]));
    if (!shapes.has(key)) shapes.set(key, { meshes: [], shown: [], hidden: [] });
    shapes.get(key)!.meshes.push(mesh);
    return shapes.get(key)!;
  });
  for (const node of meshNodesOf(json)) ofMesh[node.mesh].shown.push(node);
  for (const node of meshNodesOf(json, everyRootOf(json))) ofMesh[node.mesh].hidden.push(node);
  return [...shapes.values()];
}

/** The same for shapes that stand in the same places, and move as one. */
function frameKeyOf({ shown, hidden }: Shape, index: number): string {
  const nodes = shown.length > 0 ? shown : hidden;
  if (nodes.length === 0) return `${index}`;
  const places = nodes.map(({ transform, mover, instances }) => [transform, mover, instances]);
  return JSON.stringify([shown.length > 0, places]);
}

export async function groupsOf(container: Container, decoder: AccessorDecoder): Promise<Group[]> {
  const { json } = container;
  const frames = new Map<string, { shape: Shape; patches: Patch[] }[]>();
  for (const [index, shape] of shapesOf(json).entries()) {
    const { meshes } = shape;
    const patches = json.meshes![meshes[0]].primitives.flatMap((source, slot) =>
      hasFaces(json, source) ? { meshes, slot, source } : [],
    );
    if (patches.length === 0) continue;
    for (const { source } of patches) await decoder.addPrimitive(source);
    const key = frameKeyOf(shape, index);
    if (!frames.get(key)?.push({ shape, patches })) frames.set(key, [{ shape, patches }]);
  }

  const groups: Group[] = [];
  for (const all of frames.values()) {
    const { shown, hidden } = all[0].shape;
    const placements: Transform[][] = [];
    for (const node of shown) placements.push(await transformsOf(json, node, decoder));
    const frame =
      shown.length > 0
        ? undefined
        : hidden.length > 0
          ? (await transformsOf(json, hidden[0], decoder))[0]
          : IDENTITY;
    const surfacesOf = (patches: Patch[]) =>
      patches.map(({ source, meshes }) => ({
        positions: coordinatesOf(decoder.at(source.attributes.POSITION)),
        corners: cornersOf(source, meshes[0], decoder.at),
      }));
    const joined =
      all.length === 1
        ? [[all[0].patches]]
        : joinedAtRims(all.map(({ patches }) => ({ item: patches, surfaces: surfacesOf(patches) })));
    for (const patches of joined.map((lists) => lists.flat()))
      groups.push({
        name: nameOf(json, patches[0].meshes[0]),
        placements: placements.flat(),
        frame,
        patches,
      });
  }
  return groups;
}

/** Whether new positions may be rounded to less than floats. */
export function isRounded({ json }: Container, { patches }: Group): boolean {
  const isPacked = json.extensionsUsed?.some((name) => name === DRACO || MESHOPT.includes(name));
  return (
    isPacked ||
    patches.some(({ source }) => isInteger(json.accessors![source.attributes.POSITION].componentType))
  );
}

/** Patches that share their vertices, by their indices in the group. */
export function batchesOf({ patches }: Group): number[][] {
  const batches = new Map<string, number[]>();
  patches.forEach(({ meshes, source }, at) => {
    const key = `${meshes[0]} ${vertexKeyOf(source)}`;
    if (!batches.get(key)?.push(at)) batches.set(key, [at]);
  });
  return [...batches.values()];
}

export type GroupData = Omit<MeshData, 'faceStarts' | 'textures'>;

/** Vertices come batch by batch. An attribute that a batch lacks is zero there. */
export async function dataOf(
  { json }: Container,
  group: Group,
  decoder: AccessorDecoder,
): Promise<GroupData> {
  const { patches } = group;
  for (const { source } of patches) await decoder.addPrimitive(source);
  let vertices = 0;
  const batches = batchesOf(group).map((members) => {
    const { source } = patches[members[0]];
    const positions = coordinatesOf(decoder.at(source.attributes.POSITION));
    vertices += positions.length / 3;
    return { members, positions, first: vertices - positions.length / 3, channels: channelsOf(json, source) };
  });

  const kinds = new Map<string, Omit<AttributeData, 'values'>>();
  for (const { name, first, width, whole } of batches.flatMap(({ channels }) => channels))
    kinds.set(name, {
      name,
      domain: 'vertex',
      width: Math.max(first + width, kinds.get(name)?.width ?? 0),
      whole,
    });
  const attributes = new Map(
    [...kinds].map(([name, kind]) => [name, { ...kind, values: new Float32Array(vertices * kind.width) }]),
  );
  const single = batches.every(({ positions }) => positions instanceof Float32Array);
  const positions = new (single ? Float32Array : Float64Array)(3 * vertices);
  const lists: Uint32Array[] = [];
  for (const batch of batches) {
    const count = batch.positions.length / 3;
    positions.set(batch.positions, 3 * batch.first);
    for (const channel of batch.channels) {
      const own = toMesh(channel, await decoder.add(channel.accessor));
      if (own.length !== count * channel.width)
        refuse(
          `accessors[${channel.accessor}] has ${own.length / channel.width} values for ${count} vertices`,
        );
      const { values, width } = attributes.get(channel.name)!;
      for (let row = 0, at = batch.first * width + channel.first; row < count; row++, at += width)
        for (let k = 0; k < channel.width; k++) values[at + k] = own[row * channel.width + k];
    }
    for (const member of batch.members) {
      const { source, meshes } = patches[member];
      lists[member] = cornersOf(source, meshes[0], decoder.at).map((vertex) => vertex + batch.first);
    }
  }

  const corners = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  const [faceMaterials, faceParts] = [
    new Uint32Array(corners.length / 3),
    new Uint32Array(corners.length / 3),
  ];
  const parts: string[] = [];
  let face = 0;
  lists.forEach((list, at) => {
    const [mesh] = patches[at].meshes;
    if (mesh !== patches[at - 1]?.meshes[0]) parts.push(nameOf(json, mesh));
    corners.set(list, 3 * face);
    faceMaterials.fill(at, face, face + list.length / 3);
    faceParts.fill(parts.length - 1, face, (face += list.length / 3));
  });
  const materials = patches.map(({ source }) => {
    const { name, doubleSided = false } = json.materials?.[source.material!] ?? {};
    return plainMaterial(String(name || `material ${source.material ?? ''}`), { doubleSided });
  });
  return {
    positions,
    corners,
    attributes: [...attributes.values()],
    materials,
    faceMaterials,
    parts,
    faceParts,
    unit: 'meter',
  };
}
