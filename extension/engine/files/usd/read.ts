// USD as text, binary or USDZ: the meshes of its composed scene, as they are at the start of time.
import { at } from '../../../protocol/errors';
import { NO_MATERIAL } from '../../../protocol/mesh-data';
import type { TaskCall } from '../isolation/messages';
import { quoted, refuse } from '../refuse';
import { IDENTITY, type Transform } from '../scene';
import { SceneBuilder, type SceneMesh, type Shape } from '../scenes/builder';
import { product } from '../scenes/transforms';
import { Composer, rootOf } from './compose';
import { UsdFiles } from './files';
import { shapeOf } from './geometry';
import { asNumbers } from './layer';
import { UsdMaterials } from './materials';
import { instancesOf, transformOf } from './placing';
import { Prim } from './prim';

/** By a prim's type. */
const LEFT_OUT = Object.entries({
  cameras: /^Camera$/,
  lights: /Light(_\d+)?$/,
  'curves and NURBS': /Curves$|^NurbsPatch$/,
  skins: /^Skeleton$/,
  'morph targets': /^BlendShape$/,
  volumes: /^(Volume|TetMesh)$/,
});

const SHAPES = /^(Mesh|Points|Cube|Sphere|Cylinder|Cone|Capsule|Plane)(_1)?$/;
/** The specification's, where a file names no unit. */
const CENTIMETRE = 0.01;
/** A scene that has lost its folder may lack thousands. */
const MOST_ABSENCES_NAMED = 5;

export async function readUsd(call: TaskCall, bytes: Uint8Array): Promise<SceneMesh> {
  const scene = new SceneBuilder(call);
  const files = new UsdFiles(call);
  const stack = await files.open(bytes);
  const materials = new UsdMaterials(scene);
  const shapes = new Map<string, Shape | undefined>();

  async function place(name: string, prim: Prim, children: Prim[], transform: Transform): Promise<void> {
    const subsets = children.filter(
      (child) =>
        child.type === 'GeomSubset' && child.properties.some((name) => name.startsWith('material:binding')),
    );
    const slots = [];
    for (const owner of [prim, ...subsets]) slots.push(await materials.of(owner));
    const dress = {
      subsets,
      uvSet: slots.find(({ uvSet }) => uvSet)?.uvSet,
      isBare: slots.every(({ index }) => index === NO_MATERIAL),
    };
    const holders = ['displayColor', 'normals', dress.uvSet ?? 'st'].map(
      (primvar) => prim.holderOf(`primvars:${primvar}`).key,
    );
    const key = [prim.key, ...holders, dress.isBare, dress.uvSet].join(' ');
    if (!shapes.has(key))
      shapes.set(
        key,
        at(quoted(prim.path), () => shapeOf(scene, prim, dress)),
      );
    const shape = shapes.get(key);
    if (shape)
      scene.place(
        name,
        shape,
        transform,
        slots.map(({ index }) => index),
      );
  }

  async function visit(prim: Prim, outer: Transform, depth: number, name = prim.name): Promise<void> {
    scene.enter(depth);
    if (prim.type === 'Material') return;
    if (prim.text('visibility') === 'invisible') return scene.leaveOut('hidden meshes');
    if (['guide', 'proxy'].includes(prim.text('purpose') ?? '')) return scene.leaveOut('guides and proxies');
    for (const [things, types] of LEFT_OUT) if (types.test(prim.type)) scene.leaveOut(things);
    if (prim.isAnimated || prim.field('clips') !== undefined) scene.leaveOut('animations');
    if (prim.properties.some((name) => name.startsWith('material:binding:collection:')))
      scene.leaveOut('materials that are bound to collections');
    const transform = at(quoted(prim.path), () => transformOf(prim, outer));
    if (prim.type === 'PointInstancer') {
      if ((prim.numbers('primvars:displayColor')?.length ?? 0) > 3)
        scene.leaveOut('colours of single instances');
      for (const instance of instancesOf(prim))
        await visit(await prim.find(instance.prototype), product(transform, instance.transform), depth + 1);
      return;
    }
    const children = await prim.children();
    if (SHAPES.test(prim.type)) await place(name, prim, children, transform);
    // Exporters put each mesh alone under a node that has the name its author knows.
    const [only, second] = children.filter(({ type }) => SHAPES.test(type));
    const nameOf = (child: Prim) =>
      child === only && !second && prim.type === 'Xform' ? prim.name : child.name;
    for (const child of children)
      if (child.isDefined) await visit(child, transform, depth + 1, nameOf(child));
  }

  await visit(new Prim(new Composer(files, scene), rootOf(stack)), IDENTITY, 0);
  const absences = [...files.absences];
  if (absences.length > 0 && scene.isEmpty) refuse(`holds no mesh of its own, and ${absences[0]}`);
  for (const cause of absences.splice(0, MOST_ABSENCES_NAMED))
    call.warn(`Part of the scene is missing: ${cause}.`);
  if (absences.length > 0) call.warn(`So are ${absences.length} more parts that it refers to.`);
  const [{ root }] = stack;
  return scene.finish(
    asNumbers(root.field('metersPerUnit'))?.[0] ?? CENTIMETRE,
    root.field('upAxis') === 'Z' ? 'z' : 'y',
  );
}
