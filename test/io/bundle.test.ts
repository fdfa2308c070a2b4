// The codecs are WebAssembly, which the bundle must bring along.
import assert from 'node:assert/strict';

import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';

import { Shell } from '../cli/support';
import { cube } from '../support/shapes';
import { assertClose } from '../support/vectors';

describe('the built command line', () => {
  const shell = new Shell();
  before(() => {
    shell.writeObj('cube.obj', cube([0, 0, 0], 2));
    shell.json('convert cube.obj cube.glb');
  });

  for (const extension of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
    it(`reads and writes ${extension.EXTENSION_NAME}`, async () => {
      await MeshoptEncoder.ready;
      const io = new NodeIO().registerExtensions([extension]).registerDependencies({
        'draco3d.encoder': await draco.createEncoderModule(),
        'meshopt.encoder': MeshoptEncoder,
      });
      const document = await io.readBinary(new Uint8Array(shell.read('cube.glb')));
      document.createExtension<KHRDracoMeshCompression | EXTMeshoptCompression>(extension).setRequired(true);
      shell.write('packed.glb', await io.writeBinary(document));
      assert.ok(shell.read('packed.glb').includes(`{"${extension.EXTENSION_NAME}":`));

      const { triangles, volume } = shell.json('inspect packed.glb');
      assertClose([triangles, volume], [12, 8], 1e-3);
      assert.equal(shell.json('normals packed.glb -o again.glb').after.triangles, 12);
      assert.ok(shell.read('again.glb').includes(`{"${extension.EXTENSION_NAME}":`));
    });
  }
});
