import { readFileSync } from 'node:fs';

import { engine, on } from '../../support/engine';
import { casePath } from '../../support/files';
import { open } from '../support';

export const simulationCase = (name: string) => casePath(`simulation/${name}`);
export const textOfCase = (name: string) => readFileSync(simulationCase(name), 'latin1');

/** A file's arrays and findings, and each of its fields in doubles, component by component. */
export async function examine(path: string) {
  const { mesh, colourBy } = await engine.run('open', { path });
  const { inspection } = await on('cpu').run('inspect', { mesh: mesh.id });
  const fields: Record<string, number[][]> = {};
  for (const { name, width } of mesh.attributes) {
    fields[name] = [];
    for (let component = 0; component < width; component++) {
      const { layer } = await engine.run('attributeLayer', { mesh: mesh.id, name, component });
      fields[name].push([...layer.values]);
    }
  }
  engine.release(mesh.id);
  return { ...(await open(path)), inspection, fields, colourBy };
}

/** A legacy file in text. Each cell is its type and then its points. */
export const legacyGrid = (points: number[][], cells: number[][], more = '') =>
  [
    '# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET UNSTRUCTURED_GRID',
    `POINTS ${points.length} double`,
    ...points.map((point) => point.join(' ')),
    `CELLS ${cells.length} ${cells.flat().length}`,
    ...cells.map(([, ...nodes]) => [nodes.length, ...nodes].join(' ')),
    `CELL_TYPES ${cells.length}`,
    ...cells.map(([type]) => type),
    more,
  ].join('\n');
