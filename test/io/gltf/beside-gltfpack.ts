// Simplifying beside gltfpack, at the triangle count that it reaches. Neither the reading nor the measuring is ours.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { twoWayDistance } from '../../references/distance';
import { MESHES } from '../../support/files';
import { folderWith, png } from '../support';
import { drawnByThree, gltfpack } from './consumers';
import { rewritten } from './support';

export const TEXTURED = [
  'models/CesiumMilkTruck.glb',
  'models/spot_quadrangulated.obj',
  'dirty/game/table_long_decorated_C.obj',
];

/** Spot comes without its texture, and gltfpack would take no care of UVs that nothing uses. */
async function asGlb(model: string): Promise<string> {
  const file = join(MESHES, model);
  if (model.endsWith('.glb')) return file;
  if (!model.includes('spot')) return (await rewritten(file, [], 'model.glb')).output;
  const folder = folderWith({ 'hide.mtl': 'newmtl hide\nmap_Kd hide.png\n', 'hide.png': png(200) });
  writeFileSync(join(folder, 'spot.obj'), `mtllib hide.mtl\nusemtl hide\n${readFileSync(file, 'utf8')}`);
  return (await rewritten(join(folder, 'spot.obj'), [], 'model.glb')).output;
}

/** With `packed`, both start from a file that gltfpack has quantized and compressed, and both keep it so. */
export async function besideGltfpack(
  model: string,
  ratio: number,
  { packed = false, samples = 20_000 } = {},
) {
  const folder = folderWith();
  const flags = packed ? '-kn -cc' : '-kn -noq';
  const plain = await asGlb(model);
  const source = packed ? gltfpack(plain, join(folder, 'source.glb'), flags) : plain;
  const original = await drawnByThree(source);
  const judged = async (file: string) => {
    const shape = await drawnByThree(file);
    const { rms, max } = twoWayDistance(original, shape, samples);
    return { triangles: shape.faces.length, rms, max, bytes: statSync(file).size };
  };
  // Without a limit on its error, so that it goes as far as it is asked to.
  const theirs = await judged(gltfpack(source, join(folder, 'theirs.glb'), `${flags} -si ${ratio} -se 1`));
  const ours = await judged(
    (await rewritten(source, [{ operation: 'simplify', triangles: theirs.triangles }])).output,
  );
  return { source: { triangles: original.faces.length, bytes: statSync(source).size }, ours, theirs };
}
