import { join } from 'node:path';

import { on } from './engine';
import { modelPath } from './files';
import { Scanner, under } from './scan';
import { add, length, type Point, scale, subtract } from './vectors';

/** Writes a CAD part in millimetres as part.stl, and scans of it as scan.ply and, with a swelling 2 mm high, swollen.ply. */
export async function writeScannedPart(test: Mocha.Context, folder: string) {
  const bound = on('cpu');
  const { run, open } = bound;
  const inInches = await open(modelPath(test, 'featuretype.STL'));
  const mesh = (await run('transform', { mesh: inInches, scale: 25.4 })).mesh.id;
  await run('save', { mesh, path: join(folder, 'part.stl') });
  const scanner = await Scanner.of(bound, mesh);
  const { arrays, pose } = scanner.scan({ seed: 3, points: 30_000 });
  const save = async (name: string, positions: Float32Array) =>
    run('save', { mesh: (await run('create', { ...arrays, positions })).mesh.id, path: join(folder, name) });
  await save('scan.ply', arrays.positions);

  const [middle, down] = [
    under(pose, [10, -20, 0]),
    subtract(under(pose, [0, 0, -1]), under(pose, [0, 0, 0])),
  ];
  const swollen = arrays.positions.slice();
  for (let at = 0; at < swollen.length; at += 3) {
    const point = [...swollen.subarray(at, at + 3)] as Point;
    swollen.set(add(point, scale(down, 2 * Math.exp(-((length(subtract(point, middle)) / 16) ** 2)))), at);
  }
  await save('swollen.ply', swollen);
  return { errorOf: (matrix: number[][]) => scanner.errorOf(matrix, pose) };
}
