// glTF 2.0, from the Khronos specification: the default scene at rest, as one mesh.
import type { GLTF } from '@gltf-transform/core';
import type { MeshData } from '../../../protocol/mesh-data';
import { checkLimit, LIMITS } from '../limits';
import { refuse } from '../refuse';
import { checkSceneSize, flatten, type Placement, type Transform } from '../scene';
import { AccessorDecoder, countOf } from './accessors';
import type { Container } from './container';
import { MaterialList, type Reporter } from './materials';
import { instanceCount, type MeshNode, meshNodesOf, transformsOf } from './nodes';
import { type Batch, geometryOf, isSurface, triangleCount, vertexKeyOf } from './primitives';

/** Each mesh's surfaces; or, in a scene without any, its points and lines, whose vertices make a point cloud. */
function primitivesOf(
  call: Reporter,
  json: GLTF.IGLTF,
  nodes: MeshNode[],
): Map<number, GLTF.IMeshPrimitive[]> {
  const meshes = [...new Set(nodes.map(({ mesh }) => mesh))];
  const lists = meshes.map((mesh) =>
    json.meshes![mesh].primitives.filter(({ attributes }) => attributes.POSITION !== undefined),
  );
  const all = lists.flat();
  if (all.length === 0) refuse('is empty: its scene holds no geometry');
  const surfaces = all.filter(isSurface).length;
  if (surfaces > 0 && surfaces < all.length)
    call.warn('The lines and points among the triangles are not shown or measured.');
  return new Map(meshes.map((mesh, at) => [mesh, surfaces > 0 ? lists[at].filter(isSurface) : lists[at]]));
}

async function batchesOf(
  mesh: number,
  primitives: GLTF.IMeshPrimitive[],
  materials: MaterialList,
): Promise<Batch[]> {
  const batches = new Map<string, Batch>();
  for (const source of primitives) {
    const uvChoice = materials.uvChoice(source.material);
    const key = JSON.stringify([vertexKeyOf(source), uvChoice]);
    if (!batches.has(key))
      batches.set(key, { mesh, attributes: source.attributes, uvChoice, primitives: [] });
    batches.get(key)!.primitives.push({ source, material: await materials.add(source.material) });
  }
  return [...batches.values()];
}

/** By the counts that the file declares, before anything is decoded. */
function checkSize(json: GLTF.IGLTF, nodes: MeshNode[], batches: Map<number, Batch[]>): void {
  const copies = new Map<number, number>();
  for (const node of nodes) copies.set(node.mesh, (copies.get(node.mesh) ?? 0) + instanceCount(json, node));
  let [placed, vertices, triangles] = [0, 0, 0];
  for (const [mesh, times] of copies) {
    placed += times * Math.max(batches.get(mesh)!.length, 1);
    for (const { attributes, primitives } of batches.get(mesh)!) {
      vertices += times * countOf(json, attributes.POSITION);
      for (const { source } of primitives)
        triangles += times * triangleCount(source, countOf(json, source.indices ?? attributes.POSITION));
    }
  }
  checkLimit(placed, LIMITS.instances, 'instances');
  checkSceneSize(vertices, triangles);
}

export async function readScene(call: Reporter, container: Container): Promise<Omit<MeshData, 'faceStarts'>> {
  const { json } = container;
  const allNodes = meshNodesOf(json);
  const primitives = primitivesOf(call, json, allNodes);
  const nodes = allNodes.filter(({ mesh }) => primitives.get(mesh)!.length > 0);
  if (nodes.some(({ deformed }) => deformed)) call.warn('Skins and morph targets are not applied.');
  if (json.animations?.length) call.warn('Animations are not played.');
  const materials = new MaterialList(call, container);
  const batches = new Map<number, Batch[]>();
  for (const [mesh, list] of primitives) batches.set(mesh, await batchesOf(mesh, list, materials));
  checkSize(json, nodes, batches);

  call.progress('Decoding', 0);
  const decoder = new AccessorDecoder(container);
  for (const primitive of [...primitives.values()].flat()) await decoder.addPrimitive(primitive);
  const transforms: Transform[][] = [];
  for (const node of nodes) transforms.push(await transformsOf(json, node, decoder));

  const geometries = new Map(
    [...batches].map(([mesh, list]) => [mesh, list.map((batch) => geometryOf(batch, decoder.at))]),
  );
  const placements = nodes.flatMap((node, part): Placement[] =>
    transforms[part].flatMap((transform) =>
      geometries.get(node.mesh)!.map((geometry) => ({ geometry, transform, part })),
    ),
  );
  const parts = nodes.map(({ name }) => name);
  return {
    ...flatten(placements),
    parts,
    materials: materials.materials,
    textures: materials.textureList.textures,
    unit: 'meter',
  };
}
