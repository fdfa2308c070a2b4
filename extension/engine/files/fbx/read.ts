// FBX 7: the meshes of its nodes, where they stand at rest.
import { at } from '../../../protocol/errors';
import { AXES } from '../../../protocol/mesh';
import type { TaskCall } from '../isolation/messages';
import { quoted } from '../refuse';
import { IDENTITY, type Transform } from '../scene';
import { SceneBuilder, type SceneMesh, type Shape } from '../scenes/builder';
import { eulerRotation, product, scaling, translation } from '../scenes/transforms';
import { shapeOf } from './geometry';
import { FbxMaterials } from './materials';
import { FbxObject, objectsOf } from './objects';
import { childOf, parseFbx } from './records';

/** By an object's kind, or its kind and subkind. */
const LEFT_OUT: Record<string, string> = {
  AnimationCurve: 'animations',
  'Deformer Skin': 'skins',
  'Deformer BlendShape': 'morph targets',
  'NodeAttribute Camera': 'cameras',
  'NodeAttribute Light': 'lights',
};

const ROTATION_ORDERS = ['XYZ', 'XZY', 'YZX', 'YXZ', 'ZXY', 'ZYX'];
/** How a node takes its parent's scale: along its own axes, along the parent's, or not at all. */
const [OWN_AXES, PARENT_AXES] = [0, 1];
const [ZERO, ONE] = [0, 1].map((value) => [value, value, value]);

const times = (a: readonly number[], b: readonly number[]) => a.map((value, axis) => value * b[axis]);
const negated = (vector: number[]) => vector.map((value) => -value);

interface Frame {
  world: Transform;
  /** `world` is this after `scale`. */
  unscaled: Transform;
  scale: number[];
  /** The part of `scale` that came from its parent. */
  inherited: number[];
}

function frameOf(node: FbxObject, parent: Frame): Frame {
  const vector = (name: string) => node.numbers(name) ?? ZERO;
  const own = node.numbers('Lcl Scaling') ?? ONE;
  // Without this, Autodesk's programs and Blender pass over the order and the turns before and after.
  const isActive = Boolean(node.number('RotationActive'));
  const order = ROTATION_ORDERS[isActive ? (node.number('RotationOrder') ?? 0) : 0];
  const turn = product(
    isActive ? eulerRotation(vector('PreRotation')) : IDENTITY,
    eulerRotation(vector('Lcl Rotation'), order),
    isActive ? eulerRotation(negated(vector('PostRotation')), 'ZYX') : IDENTITY,
  );
  const origin = product(
    ...['Lcl Translation', 'RotationOffset', 'RotationPivot'].map((name) => translation(vector(name))),
    turn,
    translation(negated(vector('RotationPivot'))),
    ...['ScalingOffset', 'ScalingPivot'].map((name) => translation(vector(name))),
    translation(times(own, negated(vector('ScalingPivot')))),
  ).slice(9);

  const inheritance = node.number('InheritType') ?? OWN_AXES;
  const inherited =
    inheritance === PARENT_AXES ? ONE : inheritance === OWN_AXES ? parent.scale : parent.inherited;
  const unscaled =
    inheritance === PARENT_AXES
      ? product(parent.world, translation(origin), turn)
      : product(parent.unscaled, translation(times(origin, parent.scale)), turn);
  const scale = times(own, inherited);
  return { world: product(unscaled, scaling(scale)), unscaled, scale, inherited };
}

/** It moves the node's mesh, and not its children. */
const geometricTransform = (node: FbxObject) =>
  product(
    translation(node.numbers('GeometricTranslation') ?? ZERO),
    eulerRotation(node.numbers('GeometricRotation') ?? ZERO),
    scaling(node.numbers('GeometricScaling') ?? ONE),
  );

export async function readFbx(call: TaskCall, bytes: Uint8Array): Promise<SceneMesh> {
  const file = parseFbx(bytes);
  const { root, all } = objectsOf(file);
  const scene = new SceneBuilder(call);
  const materials = new FbxMaterials(call, scene, all);
  for (const { kind, subkind } of all) {
    const things = LEFT_OUT[`${kind} ${subkind}`] ?? LEFT_OUT[kind];
    if (typeof things === 'string') scene.leaveOut(things);
  }

  const shapes = new Map<FbxObject, Shape>();
  async function visit(node: FbxObject, frame: Frame, depth: number): Promise<void> {
    scene.enter(depth);
    for (const geometry of node.connected('Geometry')) {
      if (geometry.subkind !== 'Mesh') scene.leaveOut('curves and NURBS');
      else if (node.number('Visibility') === 0) scene.leaveOut('hidden meshes');
      else {
        if (!shapes.has(geometry))
          shapes.set(
            geometry,
            at(quoted(node.name), () => shapeOf(scene, geometry.record)),
          );
        const slots = [];
        for (const material of node.connected('Material')) slots.push(await materials.indexOf(material));
        scene.place(node.name, shapes.get(geometry)!, product(frame.world, geometricTransform(node)), slots);
      }
    }
    const children = node.connected('Model');
    if (node.subkind === 'LodGroup' && children.splice(1).length > 0)
      scene.leaveOut('lower levels of detail');
    for (const child of children) await visit(child, frameOf(child, frame), depth + 1);
  }
  await visit(root, { world: IDENTITY, unscaled: IDENTITY, scale: ONE, inherited: ONE }, 0);

  const settings = new FbxObject(childOf(file, 'GlobalSettings') ?? root.record);
  const up = AXES[settings.number('UpAxis') ?? 1] ?? 'y';
  if (settings.number('UpAxisSign') === -1)
    call.warn(`Its up axis is −${up.toUpperCase()}, so it stands on its head.`);
  return scene.finish((settings.number('UnitScaleFactor') ?? 1) / 100, up);
}
