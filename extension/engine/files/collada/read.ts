// Collada 1.4 and 1.5: the meshes of its visual scene, where they stand at rest.
import { at } from '../../../protocol/errors';
import { AXES } from '../../../protocol/mesh';
import { NO_MATERIAL } from '../../../protocol/mesh-data';
import type { TaskCall } from '../isolation/messages';
import { quoted, refuse } from '../refuse';
import { IDENTITY, type Transform } from '../scene';
import { SceneBuilder, type SceneMesh } from '../scenes/builder';
import { fromMatrix, product, rotation, scaling, translation } from '../scenes/transforms';
import { ColladaDocument, type Element } from './document';
import { shapeOf } from './geometry';
import { materialOf } from './materials';

/** How many numbers each takes, and what it makes of them. */
const TRANSFORMS = new Map<string, [number, (values: Float64Array) => Transform]>([
  ['matrix', [16, (values) => fromMatrix(values, 'columns')]],
  ['translate', [3, translation]],
  ['rotate', [4, (values) => rotation(values, values[3])]],
  ['scale', [3, scaling]],
]);

const LEFT_OUT = new Map([
  ['instance_camera', 'cameras'],
  ['instance_light', 'lights'],
  ['lookat', 'look-at transforms'],
  ['skew', 'skews'],
]);

function transformOf(element: Element, kind = element.name): Transform {
  const [count, make] = TRANSFORMS.get(kind) ?? [];
  if (!make) return IDENTITY;
  return at(`line ${element.line}`, () => {
    const values = element.numbers();
    return values.length === count
      ? make(values)
      : refuse(`<${element.name}> has ${values.length} of ${count} numbers`);
  });
}

export async function readCollada(call: TaskCall, bytes: Uint8Array): Promise<SceneMesh> {
  const file = new ColladaDocument(bytes);
  const scene = new SceneBuilder(call);
  const shapes = new Map<Element, ReturnType<typeof shapeOf>>();

  async function place(name: string, instance: Element, transform: Transform): Promise<void> {
    let source = at(`line ${instance.line}`, () =>
      file.need(instance.attributes.url, instance.name.replace('instance_', '')),
    );
    for (let depth = 0; source.name === 'controller'; depth++) {
      scene.enter(depth);
      const deformer = source.child('skin') ?? source.child('morph');
      scene.leaveOut(deformer?.name === 'skin' ? 'skins' : 'morph targets');
      const bind = deformer?.child('bind_shape_matrix');
      if (bind) transform = product(transform, transformOf(bind, 'matrix'));
      source = file.need(deformer?.attributes.source, 'geometry', 'controller');
    }
    const mesh = source.child('mesh');
    if (!mesh) return scene.leaveOut('curves and NURBS');
    if (!shapes.has(mesh))
      shapes.set(
        mesh,
        at(quoted(name), () => shapeOf(scene, file, mesh)),
      );
    const shape = shapes.get(mesh)!;
    const bindings = new Map(
      instance.within('instance_material').map(({ attributes }) => [attributes.symbol, attributes.target]),
    );
    const slots = [];
    for (const symbol of shape.symbols) {
      const material = file.find(bindings.get(symbol) ?? symbol, 'material');
      slots.push(
        material
          ? await scene.material(material, () => materialOf(call, scene, file, material))
          : NO_MATERIAL,
      );
    }
    scene.place(name, shape, transform, slots);
  }

  async function visit(node: Element, outer: Transform, outerName: string, depth: number): Promise<void> {
    scene.enter(depth);
    const name = node.attributes.name ?? node.attributes.id ?? outerName;
    const transform = node.children.reduce((so, child) => product(so, transformOf(child)), outer);
    for (const child of node.children) {
      const { url } = child.attributes;
      if (LEFT_OUT.has(child.name)) scene.leaveOut(LEFT_OUT.get(child.name)!);
      else if (url && url.indexOf('#') > 0) scene.leaveOut('parts in other files');
      else if (child.name === 'node') await visit(child, transform, name, depth + 1);
      else if (child.name === 'instance_node')
        await visit(file.need(url, 'node'), transform, name, depth + 1);
      else if (child.name === 'instance_geometry' || child.name === 'instance_controller')
        await place(name, child, transform);
    }
  }

  const { root } = file;
  if (root.child('library_animations', 'animation')) scene.leaveOut('animations');
  const scenes = root.all('library_visual_scenes').flatMap((library) => library.all('visual_scene'));
  if (scenes.length > 1) scene.leaveOut('other scenes');
  const shown =
    file.find(root.child('scene', 'instance_visual_scene')?.attributes.url, 'visual_scene') ?? scenes.at(0);
  if (shown) await visit(shown, IDENTITY, '', 0);

  const meters = root.child('asset', 'unit')?.attributes.meter ?? '1';
  const up = root.child('asset', 'up_axis')?.text.trim()[0]?.toLowerCase();
  return scene.finish(Number(meters.replace(',', '.')), AXES.find((axis) => axis === up) ?? 'y');
}
