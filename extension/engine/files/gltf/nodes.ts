import { type GLTF, type mat4, MathUtils, type vec3, type vec4 } from '@gltf-transform/core';
import { checkLimit, LIMITS } from '../limits';
import { refuse } from '../refuse';
import { compose, IDENTITY, stretchOf, type Transform } from '../scene';
import { type AccessorDecoder, countOf } from './accessors';
import { coordinatesOf } from './components';
import { itemOf } from './container';
import { instancesOf } from './references';

/** A mesh in the scene. */
export interface MeshNode {
  mesh: number;
  name: string;
  transform: Transform;
  /** The accessors of EXT_mesh_gpu_instancing. */
  instances?: Record<string, number>;
  /** Whether a skin or morph targets would move its vertices. */
  deformed: boolean;
  /** What moves it: its skin, or the nearest animated node. */
  mover: string;
  skin?: number;
  /** Where the skin's first joint is. */
  joint?: Transform;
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

/** Of all scenes, and of none. */
export function everyRootOf({ nodes = [] }: GLTF.IGLTF): number[] {
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

/** The default scene's. A file without scenes is a library, of which everything is shown. */
function rootsOf(json: GLTF.IGLTF): number[] {
  const { scenes = [], scene = 0 } = json;
  return scenes.length > 0 ? (itemOf(scenes, scene, 'scenes').nodes ?? []) : everyRootOf(json);
}

/** A node's matrix is used as it is: taking it apart would lose any shear. */
export function meshNodesOf(json: GLTF.IGLTF, roots = rootsOf(json)): MeshNode[] {
  const found: MeshNode[] = [];
  const add = (mesh: number, transform: Transform, node: GLTF.INode = {}, mover = '') => {
    const { name, weights } = itemOf(json.meshes, mesh, 'meshes');
    found.push({
      mesh,
      name: String(node.name || name || `mesh ${mesh}`),
      transform,
      instances: instancesOf(node),
      skin: node.skin,
      mover: node.skin === undefined ? mover : `skin ${node.skin}`,
      deformed:
        node.skin !== undefined || ((node.weights ?? weights)?.some((weight) => weight !== 0) ?? false),
    });
  };

  const targets = (json.animations ?? []).flatMap(({ channels = [] }) =>
    channels.map(({ target }) => target),
  );
  const animated = new Set(targets.filter(({ path }) => path !== 'weights').map(({ node }) => node));
  const firstJoints = new Map<number, Transform | undefined>(
    json.skins?.map(({ joints }) => [joints[0], undefined]),
  );
  const ancestors = new Set<number>();
  let visits = 0;
  const visit = (index: number, parent: Transform, above: string) => {
    const mover = animated.has(index) ? `node ${index}` : above;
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
    if (firstJoints.has(index)) firstJoints.set(index, transform);
    if (node.mesh !== undefined) add(node.mesh, transform, node, mover);
    for (const child of node.children ?? []) visit(child, transform, mover);
    ancestors.delete(index);
  };
  for (const root of roots) visit(root, IDENTITY, '');
  if (!json.nodes?.length) json.meshes?.forEach((_, mesh) => add(mesh, IDENTITY));
  for (const node of found) node.joint = firstJoints.get(json.skins?.[node.skin!]?.joints[0] ?? -1);
  return found;
}

export function instanceCount(json: GLTF.IGLTF, { instances = {} }: MeshNode): number {
  const [first] = Object.values(instances);
  return first === undefined ? 1 : countOf(json, first);
}

/**
 * A skin takes the place of its node's transform, and may hold the mesh's whole scale. Its first joint stands for
 * all, which is exact in the pose that the mesh was bound in.
 */
async function bindingOf(json: GLTF.IGLTF, { skin, joint, transform }: MeshNode, decoder: AccessorDecoder) {
  if (!joint) return transform;
  const { inverseBindMatrices: index } = json.skins![skin!];
  const bound = index === undefined ? joint : compose(joint, affine((await decoder.add(index)).array));
  // Mostly the two agree, but for the rounding of the matrices to floats.
  const differs = bound.some((value, at) => Math.abs(value - transform[at]) > 1e-5 * stretchOf(transform));
  return differs && stretchOf(bound) > 0 ? bound : transform;
}

export async function transformsOf(
  json: GLTF.IGLTF,
  node: MeshNode,
  decoder: AccessorDecoder,
): Promise<Transform[]> {
  const { instances } = node;
  if (!instances) return [await bindingOf(json, node, decoder)];
  for (const index of Object.values(instances)) await decoder.add(index);
  const [translation, rotation, scale] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const values = name in instances ? coordinatesOf(decoder.at(instances[name])) : undefined;
    const width = name === 'ROTATION' ? 4 : 3;
    return (at: number) => values && [...values.subarray(at * width, (at + 1) * width)];
  });
  return Array.from({ length: instanceCount(json, node) }, (_, at) =>
    compose(node.transform, fromTrs(translation(at), rotation(at), scale(at))),
  );
}
