import { type GLTF, type mat4, MathUtils, type vec3, type vec4 } from '@gltf-transform/core';
import { checkLimit, LIMITS } from '../limits';
import { refuse } from '../refuse';
import { compose, IDENTITY, type Transform } from '../scene';
import { extensionOf, itemOf } from './container';

/** A mesh in the scene. */
export interface MeshNode {
  mesh: number;
  name: string;
  transform: Transform;
  /** The accessors of EXT_mesh_gpu_instancing. */
  instances?: Record<string, number>;
  /** Whether a skin or morph targets would move its vertices. */
  deformed: boolean;
}

const affine = (matrix: ArrayLike<number>): Transform =>
  [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14].map((at) => matrix[at]);

export function fromTrs(
  translation: number[] = [0, 0, 0],
  rotation: number[] = [0, 0, 0, 1],
  scale: number[] = [1, 1, 1],
): Transform {
  return affine(
    MathUtils.compose(translation as vec3, rotation as vec4, scale as vec3, [] as unknown as mat4),
  );
}

/** The default scene's. A file without scenes is a library, of which everything is shown. */
function rootsOf({ scenes = [], scene = 0, nodes = [] }: GLTF.IGLTF): number[] {
  if (scenes.length > 0) return itemOf(scenes, scene, 'scenes').nodes ?? [];
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

/** A node's matrix is used as it is: taking it apart would lose any shear. */
export function meshNodesOf(json: GLTF.IGLTF): MeshNode[] {
  const found: MeshNode[] = [];
  const add = (mesh: number, transform: Transform, node: GLTF.INode = {}) => {
    const { name, weights } = itemOf(json.meshes, mesh, 'meshes');
    found.push({
      mesh,
      name: String(node.name || name || `mesh ${mesh}`),
      transform,
      instances: extensionOf<{ attributes: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing')
        ?.attributes,
      deformed:
        node.skin !== undefined || ((node.weights ?? weights)?.some((weight) => weight !== 0) ?? false),
    });
  };

  const ancestors = new Set<number>();
  let visits = 0;
  const visit = (index: number, parent: Transform) => {
    const node = itemOf(json.nodes, index, 'nodes');
    if (ancestors.has(index)) refuse(`nodes[${index}] is inside itself`);
    checkLimit(ancestors.add(index).size, LIMITS.depth, 'or more levels of nodes');
    checkLimit(++visits, LIMITS.instances, 'or more placed nodes');
    const transform = compose(
      parent,
      node.matrix ? affine(node.matrix) : fromTrs(node.translation, node.rotation, node.scale),
    );
    if (!transform.every(Number.isFinite))
      refuse(`nodes[${index}] has a transform that is not finite numbers`);
    if (node.mesh !== undefined) add(node.mesh, transform, node);
    for (const child of node.children ?? []) visit(child, transform);
    ancestors.delete(index);
  };
  for (const root of rootsOf(json)) visit(root, IDENTITY);
  if (!json.nodes?.length) json.meshes?.forEach((_, mesh) => add(mesh, IDENTITY));
  return found;
}
