// The programs that users give our glTF files to: Khronos's validator, three.js and gltfpack.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import draco from 'draco3dgltf';
import { validateBytes } from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

import type { Shape } from '../../support/shapes';

/** The validator's errors, each with its place. */
export async function errorsIn(file: string): Promise<string[]> {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri: string) => new Uint8Array(readFileSync(join(dirname(file), uri))),
  });
  return issues.messages.flatMap(({ severity, code, pointer }) =>
    severity === 0 ? `${code} ${pointer}` : [],
  );
}

export function jsonOf(file: string) {
  const bytes = readFileSync(file);
  return JSON.parse(`${file.endsWith('.glb') ? bytes.subarray(20, 20 + bytes.readUInt32LE(12)) : bytes}`);
}

export async function gltfpack(input: string, output: string, flags: string) {
  const { pack } = await import('gltfpack');
  await pack(['-i', input, '-o', output, ...flags.split(' ')], { read: readFileSync, write: writeFileSync });
  return output;
}

/** In place of three's own, which needs a browser's workers. */
async function dracoLoader() {
  const { BufferAttribute, BufferGeometry } = await import('three');
  const library = await draco.createDecoderModule();
  return {
    preload() {},
    decodeDracoFile(bytes: ArrayBuffer, done, ids: Record<string, number>, types: Record<string, string>) {
      const [decoder, buffer, mesh] = [
        new library.Decoder(),
        new library.DecoderBuffer(),
        new library.Mesh(),
      ];
      buffer.Init(new Int8Array(bytes), bytes.byteLength);
      decoder.DecodeBufferToMesh(buffer, mesh);
      const geometry = new BufferGeometry();
      for (const [name, id] of Object.entries(ids)) {
        const [attribute, values] = [
          decoder.GetAttributeByUniqueId(mesh, id),
          new library.DracoFloat32Array(),
        ];
        decoder.GetAttributeFloatForAllPoints(mesh, attribute, values);
        const width = attribute.num_components();
        const array = globalThis[types[name]].from({ length: width * mesh.num_points() }, (_, at) =>
          values.GetValue(at),
        );
        geometry.setAttribute(name, new BufferAttribute(array, width));
      }
      const face = new library.DracoInt32Array();
      const faces = Array.from({ length: mesh.num_faces() }, (_, at) => {
        decoder.GetFaceFromMesh(mesh, at, face);
        return [0, 1, 2].map((k) => face.GetValue(k));
      });
      done(geometry.setIndex(faces.flat()));
    },
  };
}

// three's loader reports on each buffer that it fetches.
globalThis.ProgressEvent ??= Event as typeof ProgressEvent;

/** The default scene's triangles where three.js would draw them: at rest, or that far into the first animation. */
export async function drawnByThree(file: string, seconds?: number): Promise<Shape> {
  const { AnimationMixer, LoadingManager, Matrix4, Vector3 } = await import('three');
  const { GLTFLoader } = await import('three/examples/jsm/loaders/GLTFLoader.js');
  const manager = new LoadingManager().setURLModifier((url) =>
    url.startsWith('data:')
      ? url
      : `data:;base64,${readFileSync(join(dirname(file), url)).toString('base64')}`,
  );
  const loader = new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'no images', loadTexture: async () => null }));
  if (jsonOf(file).extensionsUsed?.includes('KHR_draco_mesh_compression'))
    loader.setDRACOLoader((await dracoLoader()) as never);
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, '');
  if (seconds !== undefined) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    mixer.update(seconds);
  }
  scene.updateMatrixWorld(true);

  const shape: Shape = { points: [], faces: [] };
  for (const mesh of scene.getObjectsByProperty('isMesh', true) as InstanceType<
    typeof import('three').InstancedMesh
  >[]) {
    const { index, attributes } = mesh.geometry;
    for (let copy = 0; copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, matrix);
      matrix.premultiply(mesh.matrixWorld);
      const first = shape.points.length;
      for (let vertex = 0; vertex < attributes.position.count; vertex++)
        shape.points.push(mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix).toArray());
      for (let at = 0; at < (index ?? attributes.position).count; at += 3)
        shape.faces.push([at, at + 1, at + 2].map((corner) => first + (index ? index.getX(corner) : corner)));
    }
  }
  return shape;
}
