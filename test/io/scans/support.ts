import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { engine } from '../../support/engine';
import { casePath } from '../../support/files';
import { seededRandom } from '../../support/vectors';
import { attribute, folderWith, open as openArrays, type Opened } from '../support';

export const scanCase = (name: string) => casePath(`scans/${name}`);
export const bytesOfCase = (name: string) => readFileSync(scanCase(name));

/** What write_pcd.py gave the programs that wrote its files. */
export const CLOUD: Record<'points' | 'colours' | 'normals' | 'labels' | 'survey', number[]> = JSON.parse(
  bytesOfCase('cloud.json').toString(),
);

export const namesOf = ({ attributes }: Opened) => attributes.map(({ name }) => name);

/** Red, green and blue of each point, as whole numbers up to `white`. */
export const coloursOf = (cloud: Opened, white = 255) =>
  [...attribute(cloud, 'color').values]
    .filter((_, index) => index % 4 < 3)
    .map((value) => Math.round(value * white));

/** The file's arrays, and its scalar properties with all their digits. */
export async function open(path: string) {
  const { mesh } = await engine.run('open', { path });
  const scalars: Record<string, number[]> = {};
  for (const { name } of mesh.attributes.filter(({ width }) => width === 1))
    scalars[name] = [...(await engine.run('attributeLayer', { mesh: mesh.id, name })).layer.values];
  engine.release(mesh.id);
  return { ...(await openArrays(path)), scalars };
}

export const read = (name: string, content: string | Uint8Array) =>
  open(join(folderWith({ [name]: content }), name));

export const valuesOf = (cloud: Awaited<ReturnType<typeof open>>, name: string) =>
  cloud.scalars[name] ?? [...attribute(cloud, name).values];

/** Changes a few bytes many times over. Each result must be a cloud or one line, and some must be refused. */
export async function assertSurvivesDamage(names: string[]) {
  const random = seededRandom(16);
  for (const path of names) {
    let refused = 0;
    for (let round = 0; round < 40; round++) {
      const bytes = bytesOfCase(path);
      for (let k = 0; k < 3; k++) bytes[Math.floor(random() ** 2 * bytes.length)] = 256 * random();
      try {
        engine.release((await engine.run('open', { path, bytes })).mesh.id);
      } catch ({ kind, message }) {
        assert.match(`${kind}: ${message}`, /^input: .+$/, `${path}, round ${round}: ${message}`);
        refused++;
      }
    }
    assert.ok(refused > 0, path);
  }
}
