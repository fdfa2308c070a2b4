// Simplifying textured models beside gltfpack, and writing a mesh of many parts.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { besideGltfpack, TEXTURED } from '../io/gltf/beside-gltfpack';
import { engine } from '../support/engine';
import { scratchFolder } from '../support/files';
import { cube } from '../support/shapes';
import { rounded, type Suite, table } from './suite';

const OUTSIDE_TESTS = {
  timeout() {},
  skip: () => assert.fail('The judges need micromamba, mamba or conda.'),
} as never;
const PARTS = 50_000;

async function manyParts() {
  const { points, faces } = cube();
  const [places, corners] = [points.flat(), faces.flat()];
  const data = {
    positions: Float32Array.from({ length: PARTS * 24 }, (_, at) => {
      const part = Math.floor(at / 24);
      return places[at % 24] + 2 * [part % 250, Math.floor(part / 250), 0][at % 3];
    }),
    corners: Uint32Array.from({ length: PARTS * 36 }, (_, at) => corners[at % 36] + 8 * Math.floor(at / 36)),
    parts: Array.from({ length: PARTS }, (_, part) => `part ${part}`),
    faceParts: Uint32Array.from({ length: PARTS * 12 }, (_, face) => Math.floor(face / 12)),
  };
  const { mesh } = await engine.run('fromData', { data });
  const path = join(scratchFolder(), 'parts.glb');
  const usage = process.cpuUsage();
  await engine.run('save', { mesh: mesh.id, path });
  const { user, system } = process.cpuUsage(usage);
  const [seconds, peakMegabytes] = [(user + system) / 1e6, process.resourceUsage().maxRSS / 1000];
  console.log(
    `${PARTS} parts as GLB: ${rounded(seconds)} s of processor time, ${rounded(peakMegabytes)} MB at the peak`,
  );
  return { parts: PARTS, seconds, peakMegabytes, bytes: statSync(path).size };
}

export const gltf: Suite = async ({ wanted }) => {
  const results: object[] = wanted('parts') ? [await manyParts()] : [];
  const print = table(
    ['model, ratio', 44],
    ['triangles', 13],
    ['RMS error', 19],
    ['largest error', 19],
    ['kB: source, ours, theirs', 24],
  );
  for (const model of TEXTURED) {
    for (const [ratio, packed] of [
      [0.5, false],
      [0.25, false],
      [0.25, true],
    ] as const) {
      const name = `${basename(model)} ${ratio}${packed ? ' packed' : ''}`;
      if (!wanted(name)) continue;
      const { source, ours, theirs } = await besideGltfpack(OUTSIDE_TESTS, model, ratio, packed);
      const both = (field: 'triangles' | 'rms' | 'max') =>
        `${rounded(ours[field])} ${rounded(theirs[field])}`;
      const sizes = [source, ours, theirs].map(({ bytes }) => rounded(bytes / 1000)).join(' ');
      print(name, both('triangles'), both('rms'), both('max'), sizes);
      results.push({ name, source, ours, theirs });
    }
  }
  return results;
};
