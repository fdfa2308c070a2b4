// Scenes that glTF-Transform writes, so that our reader does not meet only our writer's habits.
import { join } from 'node:path';

import { Document, Logger, NodeIO, VertexLayout } from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRDracoMeshCompression, KHRLightsPunctual } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';

import { moved, type Shape, sphere } from '../../support/shapes';
import { type Point, unit } from '../../support/vectors';
import { folderWith, png } from '../support';

export class Scene {
  readonly document = new Document();
  readonly buffer = this.document.createBuffer();
  readonly root = this.document.createScene('main');

  accessor(rows: number[][], Type: { from(values: number[]): never | ArrayLike<number> } = Float32Array) {
    const type = ({ 1: 'SCALAR', 16: 'MAT4' }[rows[0].length] ?? `VEC${rows[0].length}`) as 'VEC3';
    return this.document
      .createAccessor('', this.buffer)
      .setType(type)
      .setArray(Type.from(rows.flat()) as never);
  }

  primitive({ points, faces }: Shape) {
    const indices = faces.flat().map((vertex) => [vertex]);
    return this.document
      .createPrimitive()
      .setAttribute('POSITION', this.accessor(points))
      .setIndices(this.accessor(indices, points.length < 65535 ? Uint16Array : Uint32Array));
  }

  mesh(name: string, shape: Shape) {
    return this.document.createMesh(name).addPrimitive(this.primitive(shape));
  }

  node(name: string) {
    const node = this.document.createNode(name);
    this.root.addChild(node);
    return node;
  }

  async save(name: string, { withDraco = false, interleaved = true } = {}) {
    this.document.setLogger(new Logger(Logger.Verbosity.ERROR));
    const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions(ALL_EXTENSIONS);
    if (!interleaved) io.setVertexLayout(VertexLayout.SEPARATE);
    if (withDraco) {
      io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
      this.document.createExtension(KHRDracoMeshCompression).setRequired(true);
    }
    const file = join(folderWith(), name);
    await io.write(file, this.document);
    return file;
  }
}

export const bumpy = (levels: number) =>
  moved(
    sphere(levels),
    (p) => p.map((x) => x * (1 + 0.05 * Math.sin(7 * p[0]) * Math.cos(5 * p[1] + p[2]))) as Point,
  );

const smoothstep = (t: number) => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));

/**
 * A limb along Y, with a UV seam, two joints that bend and a morph target that swells. It is nearly straight at
 * rest, so nothing in its shape says where the triangles are needed.
 */
export function addLimb(scene: Scene, around = 32, along = 60) {
  const { document } = scene;
  const grid = Array.from({ length: (around + 1) * (along + 1) }, (_, at) => [
    (at % (around + 1)) / around,
    Math.floor(at / (around + 1)) / along,
  ]);
  const outward = ([u]: number[]): Point => [
    Math.cos(2 * Math.PI * (u % 1)),
    0,
    -Math.sin(2 * Math.PI * (u % 1)),
  ];
  const points = grid.map((uv): Point => {
    const radius = 0.25 + 0.02 * Math.sin(5 * uv[1]);
    return [radius * outward(uv)[0], 3 * uv[1], radius * outward(uv)[2]];
  });
  const faces = grid.flatMap(([u, v], at) =>
    u < 1 && v < 1
      ? [
          [at, at + 1, at + around + 2],
          [at, at + around + 2, at + around + 1],
        ]
      : [],
  );
  const weights = points.map(([, y]) => {
    const [elbow, wrist] = [smoothstep((y - 0.7) / 0.6), smoothstep((y - 1.8) / 0.4)];
    return [1 - elbow, elbow - wrist, wrist, 0];
  });
  const swelling = grid.map((uv) =>
    outward(uv).map((x) => 0.1 * x * smoothstep(1 - Math.abs(uv[1] - 0.15) / 0.1)),
  );
  const texture = document.createTexture('skin').setImage(png(200)).setMimeType('image/png');
  const primitive = scene
    .primitive({ points, faces })
    .setAttribute('NORMAL', scene.accessor(grid.map(outward)))
    .setAttribute('TANGENT', scene.accessor(grid.map(() => [0, 1, 0, -1])))
    .setAttribute('TEXCOORD_0', scene.accessor(grid))
    .setAttribute('TEXCOORD_1', scene.accessor(grid.map(([u, v]) => [v / 2, u / 2])))
    .setAttribute('COLOR_0', scene.accessor(grid.map(([, v]) => [1, v, 0.5])))
    .setAttribute(
      'JOINTS_0',
      scene.accessor(
        weights.map((row) => row.map((weight, k) => (weight > 0 ? k : 0))),
        Uint8Array,
      ),
    )
    .setAttribute('WEIGHTS_0', scene.accessor(weights))
    .addTarget(
      document
        .createPrimitiveTarget('swell')
        .setAttribute('POSITION', scene.accessor(swelling).setSparse(true)),
    )
    .setMaterial(document.createMaterial('skin').setBaseColorTexture(texture));

  const joints = [scene.node('shoulder'), document.createNode('elbow'), document.createNode('wrist')];
  const skin = document.createSkin('rig');
  joints.forEach((joint, k) => {
    skin.addJoint(joint);
    joints[k - 1]?.addChild(joint.setTranslation([0, 1, 0]));
  });
  skin.setInverseBindMatrices(
    scene.accessor(joints.map((_, k) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -k, 0, 1])),
  );
  const limb = scene
    .node('limb')
    .setSkin(skin)
    .setMesh(document.createMesh('limb').addPrimitive(primitive).setWeights([0]));

  const animation = document.createAnimation('wave');
  const times = scene.accessor([[0], [1], [2]]);
  const turn = (degrees: number) => [
    0,
    0,
    Math.sin((degrees * Math.PI) / 360),
    Math.cos((degrees * Math.PI) / 360),
  ];
  for (const [node, path, values] of [
    [joints[1], 'rotation', [0, 70, 0].map(turn)],
    [joints[2], 'rotation', [0, -50, 0].map(turn)],
    [limb, 'weights', [[0], [1], [0]]],
  ] as const) {
    const sampler = document
      .createAnimationSampler()
      .setInput(times)
      .setOutput(scene.accessor(values as number[][]));
    animation.addSampler(sampler);
    animation.addChannel(
      document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler),
    );
  }
  return scene;
}

/** The limb, a rock at two sizes and mirrored, a wire, a camera, a light, and a second scene with a mesh of its own. */
export function fullScene() {
  const scene = addLimb(new Scene(), 16, 30);
  const { document } = scene;
  const rock = scene.mesh('rock', bumpy(3));
  rock.listPrimitives()[0].setAttribute('NORMAL', scene.accessor(bumpy(3).points.map(unit)));
  const wire = scene.primitive({ points: sphere(0).points, faces: [[0, 1, 2, 3]] }).setMode(1);
  const lamp = document.createExtension(KHRLightsPunctual).createLight().setType('point');
  scene
    .node('yard')
    .setTranslation([5, 0, 0])
    .setExtras({ tag: 'outside' })
    .addChild(document.createNode('boulder').setMesh(rock).setScale([2, 2, 2]))
    .addChild(
      document.createNode('pebble').setMesh(rock).setScale([-0.5, 0.5, 0.5]).setTranslation([4, 0, 0]),
    )
    .addChild(document.createNode('wire').setMesh(document.createMesh('wire').addPrimitive(wire)))
    .addChild(document.createNode('eye').setCamera(document.createCamera('eye')))
    .addChild(document.createNode('lamp').setExtension('KHR_lights_punctual', lamp));
  document.createScene('cave').addChild(document.createNode('moon').setMesh(scene.mesh('moon', bumpy(3))));
  document.getRoot().setDefaultScene(scene.root).getAsset().copyright = 'CC0';
  return scene;
}
