// Simplifying beside gltfpack, at the triangle count that it reaches. Neither the reading nor the measuring is ours.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { judge } from '../../judges';
import { MESHES } from '../../support/files';
import { objText } from '../../support/shapes';
import { folderWith, png } from '../support';
import { drawnByThree, gltfpack } from './consumers';
import { rewritten } from './support';

const SAMPLES = 100_000;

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
export async function besideGltfpack(test: Mocha.Context, model: string, ratio: number, packed = false) {
  const folder = folderWith();
  const flags = packed ? '-kn -cc' : '-kn -noq';
  const plain = await asGlb(model);
  const drawn = async (file: string, name: string) => {
    const [shape, obj] = [await drawnByThree(file), join(folder, `${name}.obj`)];
    writeFileSync(obj, objText(shape));
    return { obj, triangles: shape.faces.length, bytes: statSync(file).size };
  };
  const input = packed ? await gltfpack(plain, join(folder, 'source.glb'), flags) : plain;
  const source = await drawn(input, 'source');
  // It may move vertices and cross seams, as we do.
  const theirs = await drawn(
    await gltfpack(input, join(folder, 'theirs.glb'), `${flags} -si ${ratio} -sv -sp`),
    'theirs',
  );
  const { output } = await rewritten(input, [
    { operation: 'simplify', triangles: theirs.triangles, measure: false },
  ]);
  const ours = await drawn(output, 'ours');
  const errors = judge(test, 'surface_distance.py', SAMPLES, source.obj, ours.obj, theirs.obj);
  return { source, ours: { ...ours, ...errors[0] }, theirs: { ...theirs, ...errors[1] } };
}
