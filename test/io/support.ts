import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { PNG } from 'pngjs';

import type { MeshData } from '../../extension/protocol/mesh-data';
import type { Params } from '../../extension/protocol/operations';
import { engine, triples } from '../support/engine';
import { scratchFolder } from '../support/files';
import { cross, length, type Point, subtract } from '../support/vectors';

type Content = string | Uint8Array;

const scratch = scratchFolder();
let folders = 0;

/** A new folder with these files in it. */
export function folderWith(files: Record<string, Content> = {}) {
  const folder = join(scratch, String(++folders));
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function open(path: string, params: Partial<Params<'open'>> = {}) {
  const { mesh, format, warnings } = await engine.run('open', { path, ...params });
  const { data } = await engine.run('toData', { mesh: mesh.id });
  const { triangles } = await engine.run('arrays', { mesh: mesh.id });
  engine.release(mesh.id);
  return { ...data, triangles, format, warnings };
}

export type Opened = Awaited<ReturnType<typeof open>>;

export const read = (name: string, content: Content, sideFiles: Record<string, Content> = {}) =>
  open(join(folderWith({ [name]: content, ...sideFiles }), name));

export async function save(data: Params<'fromData'>['data'], path: string, text = false) {
  const { mesh } = await engine.run('fromData', { data });
  return engine.run('save', { mesh: mesh.id, path, text }).finally(() => engine.release(mesh.id));
}

export const assertRefused = (opening: Promise<unknown>, message: RegExp) =>
  assert.rejects(opening, { kind: 'input', message });

export function attribute({ attributes }: MeshData, name: string) {
  return attributes.find((candidate) => candidate.name === name) ?? assert.fail(`there is no ${name}`);
}

export const faceStart = ({ faceStarts }: MeshData, face: number) => faceStarts[face] ?? 3 * face;

export function facesOf(data: MeshData) {
  const count = data.faceStarts.length > 0 ? data.faceStarts.length - 1 : data.corners.length / 3;
  return Array.from({ length: count }, (_, face) => [
    ...data.corners.subarray(faceStart(data, face), faceStart(data, face + 1)),
  ]);
}

/** The attribute's values at each corner in turn, whatever its domain. */
export function atCorners(data: MeshData, name: string) {
  const { domain, width, values } = attribute(data, name);
  return facesOf(data).flatMap((vertices, face) =>
    vertices.flatMap((vertex, k) => {
      const row = { vertex, face, corner: faceStart(data, face) + k }[domain];
      return [...values.subarray(row * width, (row + 1) * width)];
    }),
  );
}

export function trianglesOf({ positions, triangles }: Pick<Opened, 'positions' | 'triangles'>) {
  const points = triples(positions);
  return triples(triangles).map((triangle) => triangle.map((vertex) => points[vertex]));
}

export const areaVector = ([a, b, c]: Point[]) => cross(subtract(b, a), subtract(c, a));
export const areaOf = (mesh: Opened) =>
  trianglesOf(mesh).reduce((sum, triangle) => sum + length(areaVector(triangle)) / 2, 0);

/** One pixel of this grey. */
export function png(grey = 0) {
  const image = new PNG({ width: 1, height: 1 });
  image.data.fill(grey);
  return new Uint8Array(PNG.sync.write(image));
}
