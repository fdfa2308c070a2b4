// Our readers beside those of three.js, VTK and laspy, from the same file in the page cache to arrays in memory.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

import type { BufferGeometry, Mesh } from 'three';

import { engine, on } from '../support/engine';
import { scratchFolder } from '../support/files';
import { assertClose } from '../support/vectors';
import { median } from './measure';
import { peersPython } from './peers/python';
import { againstTarget, rounded, type Suite, table } from './suite';
import { makeWorkload } from './workloads';

const FILES = [
  { name: 'OBJ', format: 'obj', target: 10 },
  { name: 'binary PLY', format: 'ply', target: 8 },
  { name: 'text PLY', format: 'ply', text: true },
  { name: 'binary STL', format: 'stl' },
];

async function threeLoaders(): Promise<Record<string, (path: string) => BufferGeometry>> {
  const { OBJLoader } = await import('three/examples/jsm/loaders/OBJLoader.js');
  const { PLYLoader } = await import('three/examples/jsm/loaders/PLYLoader.js');
  const { STLLoader } = await import('three/examples/jsm/loaders/STLLoader.js');
  return {
    obj: (path) => (new OBJLoader().parse(readFileSync(path, 'utf8')).children[0] as Mesh).geometry,
    ply: (path) => new PLYLoader().parse(readFileSync(path).buffer),
    stl: (path) => new STLLoader().parse(readFileSync(path).buffer),
  };
}

/** Milliseconds by the clock, and of processor time on all threads. */
async function timed<Result>(work: () => Result | Promise<Result>) {
  const [started, usage] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return { result, clock: performance.now() - started, processor: (user + system) / 1000 };
}

type Times = { clock: number; processor: number };
const medians = (runs: Times[]): Times => ({
  clock: median(runs.map(({ clock }) => clock)),
  processor: median(runs.map(({ processor }) => processor)),
});

async function timeOpening(path: string, repeats: number) {
  const runs: Times[] = [];
  let mesh;
  for (let run = 0; run < repeats; run++) {
    const { result, ...times } = await timed(() => engine.run('open', { path }));
    engine.release((mesh = result.mesh).id);
    runs.push(times);
  }
  return { mesh: mesh!, ours: medians(runs) };
}

/** Each reader has its runs together, so that ours are not charged for collecting the other's garbage. */
async function compare(path: string, load: (path: string) => BufferGeometry, repeats: number) {
  const { mesh, ours } = await timeOpening(path, repeats);
  const theirs: Times[] = [];
  for (let run = 0; run < repeats; run++) {
    const { result: geometry, ...times } = await timed(() => load(path));
    theirs.push(times);
    geometry.computeBoundingBox();
    const { min, max } = geometry.boundingBox!;
    assert.equal((geometry.index ?? geometry.attributes.position).count, 3 * mesh.triangles);
    assertClose([...min, ...max], [...mesh.bounds.min, ...mesh.bounds.max], 1e-7);
  }
  return { ours, three: medians(theirs) };
}

const besideThree: Suite = async ({ wanted, repeats = 5 }) => {
  const files = FILES.filter(({ name }) => wanted(name));
  if (files.length === 0) return [];
  const { positions, corners } = await makeWorkload(on('cpu'), 'closed');
  const loaders = await threeLoaders();
  const folder = scratchFolder();
  const print = table(
    ['reading closed', 16],
    ['MB', 5],
    ['ours ms', 8],
    ['three.js ms', 11],
    ['times', 6],
    ['target', 9],
    ['processor ms', 14],
  );
  const results = [];
  for (const { name, format, text, target } of files) {
    const path = join(folder, `closed.${format}`);
    // Exporters give OBJ about seven digits, where our writer would spell out each float in full.
    const written =
      format === 'obj' ? Float64Array.from(positions, (value) => Number(value.toPrecision(7))) : positions;
    const { mesh } = await engine.run('create', { positions: written, corners });
    await engine.run('save', { mesh: mesh.id, path, text });
    engine.release(mesh.id);

    const bytes = statSync(path).size;
    const { ours, three } = await compare(path, loaders[format], repeats);
    const ratio = three.clock / ours.clock;
    const verdict = target ? `${target} ${ratio >= target ? 'met' : 'MISSED'}` : '';
    const processor = `${rounded(ours.processor)} / ${rounded(three.processor)}`;
    print(name, ...[bytes / 1e6, ours.clock, three.clock, ratio].map(rounded), verdict, processor);
    results.push({ job: name, bytes, ours, three, target });
    rmSync(path);
  }
  return results;
};

/** Our time includes finding the surface, and is held against VTK's for reading alone. */
const besideVtk: Suite = async ({ wanted, repeats = 5 }) => {
  const TARGET = 2;
  const orders = ['ordered', 'shuffled'].filter((order) => wanted(`VTU, ${order}`));
  if (orders.length === 0) return [];
  const print = table(
    ['5M tetrahedra', 16],
    ['MB', 5],
    ['ours ms', 8],
    ['VTK ms', 7],
    ['+ surface', 9],
    ['× VTK', 6],
    ['target', 9],
    ['processor ms', 14],
  );
  const results = [];
  for (const order of orders) {
    const [job, path] = [`VTU, ${order}`, join(scratchFolder(), 'block.vtu')];
    const args = [join(__dirname, 'peers/tetrahedra.py'), path, order, String(repeats)];
    const found = JSON.parse(execFileSync(peersPython(), args, { encoding: 'utf8' }));
    const [vtk, skinning] = [medians(found.reading), medians(found.skinning)];
    const { mesh, ours } = await timeOpening(path, repeats);
    assert.deepEqual([mesh.vertices, mesh.triangles], [found.vertices, found.triangles]);

    const [bytes, ratio] = [statSync(path).size, ours.clock / vtk.clock];
    const figures = [bytes / 1e6, ours.clock, vtk.clock, vtk.clock + skinning.clock, ratio].map(rounded);
    print(
      job,
      ...figures,
      againstTarget(ratio, TARGET),
      `${rounded(ours.processor)} / ${rounded(vtk.processor)}`,
    );
    results.push({ job, bytes, ours, vtk, skinning, target: TARGET });
    rmSync(path);
  }
  return results;
};

/** laspy unpacks with laz-rs on all cores. Its time includes scaling the coordinates, as ours does. */
const besideLaspy: Suite = async ({ wanted, repeats = 3 }) => {
  const [job, TARGET] = ['LAZ', 2];
  if (!wanted(job)) return [];
  const print = table(
    ['20M points', 16],
    ['MB', 5],
    ['ours ms', 8],
    ['laspy ms', 8],
    ['× laspy', 7],
    ['target', 9],
    ['processor ms', 14],
  );
  const path = join(scratchFolder(), 'survey.laz');
  const args = [join(__dirname, 'peers/survey.py'), path, String(repeats)];
  const found = JSON.parse(execFileSync(peersPython(), args, { encoding: 'utf8' }));
  const { mesh, ours } = await timeOpening(path, repeats);
  assert.deepEqual([mesh.vertices, mesh.bounds.min, mesh.bounds.max], [found.count, found.min, found.max]);

  const [bytes, laspy] = [statSync(path).size, medians(found.reading)];
  const ratio = ours.clock / laspy.clock;
  const processor = `${rounded(ours.processor)} / ${rounded(laspy.processor)}`;
  print(
    job,
    ...[bytes / 1e6, ours.clock, laspy.clock, ratio].map(rounded),
    againstTarget(ratio, TARGET),
    processor,
  );
  rmSync(path);
  return [{ job, bytes, ours, laspy, target: TARGET }];
};

export const readers: Suite = async (options) => [
  ...(await besideThree(options)),
  ...(await besideVtk(options)),
  ...(await besideLaspy(options)),
];
