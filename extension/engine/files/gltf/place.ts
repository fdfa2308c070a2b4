// Moves a whole file by a new node above its roots, so that its animations and skins need no change.
import { type GLTF, type mat4, MathUtils, type vec3, type vec4 } from '@gltf-transform/core';
import { IDENTITY, stretchOf, type Transform } from '../scene';
import type { Container } from './container';
import { everyRootOf, fromTrs } from './nodes';

/** As a share of the scale. A rotation that was printed with six digits is still a rotation. */
const LEAST_SHEAR = 1e-5;

/** Nothing for a transform with shear, which glTF forbids. */
function asNode(transform: Transform): GLTF.INode | undefined {
  const matrix = [0, 3, 6, 9].flatMap((at) => [...transform.slice(at, at + 3), at === 9 ? 1 : 0]);
  const [translation, rotation, scale] = [[], [], []] as unknown as [vec3, vec4, vec3];
  MathUtils.decompose(matrix as mat4, translation, rotation, scale);
  const composed = fromTrs(translation, rotation, scale);
  const near = (value: number, at: number) =>
    Math.abs(value - transform[at]) <= LEAST_SHEAR * stretchOf(transform);
  return composed.every(near) ? { name: 'Transform', matrix } : undefined;
}

export function placed(container: Container, transform: Transform): Container | undefined {
  if (transform.every((value, at) => value === IDENTITY[at])) return container;
  const above = asNode(transform);
  if (!above) return undefined;
  const edit = container.edit();
  const { json } = edit;
  const nodes: GLTF.INode[] = json.nodes?.length
    ? json.nodes
    : (json.nodes = json.meshes!.map((_, mesh) => ({ mesh })));
  const scenes = json.scenes?.length ? json.scenes : [{ nodes: everyRootOf(json) }];

  // A node has one parent, so roots that are in different sets of scenes need different ones.
  const sceneLists = new Map<number, string>();
  scenes.forEach((scene, index) => {
    for (const root of scene.nodes ?? []) sceneLists.set(root, `${sceneLists.get(root) ?? ''} ${index}`);
  });
  const parents = new Map<string, number>();
  for (const [root, list] of sceneLists) {
    if (!parents.has(list)) parents.set(list, nodes.push({ ...above, children: [] }) - 1);
    nodes[parents.get(list)!].children!.push(root);
  }
  for (const scene of scenes.filter((each) => each.nodes))
    scene.nodes = [...new Set(scene.nodes.map((root) => parents.get(sceneLists.get(root)!)!))];
  return edit.finish();
}
