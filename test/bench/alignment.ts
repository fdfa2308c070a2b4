// Scans of 75% of a model, with noise and outliers, put back from random poses: how often, and how fast.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { type Bound, engine, on } from '../support/engine';
import { modelAt, scratchFolder } from '../support/files';
import { Scanner, type ScanOptions } from '../support/scan';
import { median } from './measure';
import { peersPython } from './peers/python';
import { againstTarget, rounded, type Suite, table } from './suite';
import { type Arrays, makeWorkload } from './workloads';

interface Trial {
  name: string;
  /** A public model, or else the closed workload. */
  model?: string;
  scan?: Omit<ScanOptions, 'seed'>;
  poses: number;
  gpuTarget?: number;
  /** It shows a limit, so it runs only when asked for, and may miss. */
  hard?: boolean;
}

interface Attempt {
  matrix: number[][];
  milliseconds: number;
  /** Of all threads together, which a busy machine disturbs less. */
  processor: number;
}

/** A pose is right within this share of the diagonal, and this share of the poses must be. */
const [RIGHT, ENOUGH] = [0.001, 0.98];
const MODELS = ['featuretype.STL', 'conrod.stl', 'stanford-bunny.obj'];
const HARDER = {
  '30% of it': { coverage: 0.3 },
  '30% outliers': { outliers: 0.3 },
  'scale unknown': { size: 40 },
};
/** Open3D's tutorial refines on all points. Mesh Lens takes 16,384, so it is given that chance too. */
const PEERS = {
  'Open3D, plain': ['100000', 'plain'],
  'Open3D, helped': ['100000', 'helped'],
  'Open3D, thinned': ['16384', 'helped'],
};

const trialsOn = (onGpu: boolean): Trial[] => [
  onGpu
    ? { name: '1M points, closed', scan: { points: 1e6 }, poses: 5, gpuTarget: 200 }
    : { name: '100,000 points, closed', scan: { points: 1e5 }, poses: 20 },
  ...MODELS.map((model) => ({ name: model, model, poses: 100 })),
  ...MODELS.flatMap((model) =>
    Object.entries(HARDER).map(([how, scan]) => ({
      name: `${model}, ${how}`,
      model,
      scan,
      poses: 100,
      hard: true,
    })),
  ),
];

async function arraysOf(bound: Bound, model?: string): Promise<Arrays> {
  if (!model) return makeWorkload(bound, 'closed');
  const { positions, triangles } = await bound.run('arrays', { mesh: await bound.open(modelAt(model)) });
  return { positions: Float32Array.from(positions), corners: triangles };
}

/** Both meshes are new each time, so the time includes the upload, the welding and the tree. */
async function attempt({ run }: Bound, scan: Arrays, model: Arrays, fitScale: boolean): Promise<Attempt> {
  const [mesh, other] = [(await run('create', scan)).mesh.id, (await run('create', model)).mesh.id];
  const before = process.cpuUsage();
  const { matrix, milliseconds } = await run('alignment', { mesh, other, fitScale });
  const { user, system } = process.cpuUsage(before);
  for (const id of [mesh, other]) engine.release(id);
  return { matrix, milliseconds, processor: (user + system) / 1000 };
}

function attemptsOfOpen3d(scans: Arrays[], model: Arrays, options: string[]): Attempt[] {
  const folder = scratchFolder();
  for (const [name, array] of Object.entries(model)) writeFileSync(join(folder, name), array);
  scans.forEach(({ positions }, index) => writeFileSync(join(folder, `scan${index}`), positions));
  const args = [join(__dirname, 'peers/align.py'), folder, `${scans.length}`, ...options];
  return JSON.parse(execFileSync(peersPython(), args, { encoding: 'utf8' }).trim().split('\n').at(-1));
}

export const alignment: Suite = async ({ backend, wanted, repeats }) => {
  const bound = on(backend);
  const print = table(
    ['scan', 34],
    ['tool', 15],
    ['right', 8],
    ['error %', 8],
    ['ms', 7],
    ['CPU ms', 7],
    ['target'],
  );
  const results = [];
  for (const { name, model, scan, poses, gpuTarget, hard } of trialsOn(backend === 'cuda')) {
    if (!wanted(`${name}: Mesh Lens`, !hard)) continue;
    const arrays = await arraysOf(bound, model);
    const scanner = new Scanner({ positions: arrays.positions, triangles: arrays.corners });
    const scans = Array.from({ length: repeats ?? poses }, (_, seed) => scanner.scan({ ...scan, seed }));
    const report = (tool: string, attempts: Attempt[]) => {
      const errors = attempts.map(({ matrix }, index) => scanner.errorOf(matrix, scans[index].pose));
      const right = errors.filter((error) => error <= RIGHT).length;
      const [milliseconds, processor] = ['milliseconds', 'processor'].map((key) =>
        median(attempts.map((a) => a[key])),
      );
      const figures = [100 * median(errors), milliseconds, processor].map(rounded);
      print(name, tool, `${right}/${scans.length}`, ...figures, againstTarget(milliseconds, gpuTarget));
      results.push({
        scan: name,
        tool,
        right,
        poses: scans.length,
        error: median(errors),
        milliseconds,
        processor,
      });
      return right / scans.length;
    };

    const ours = [];
    for (const { arrays: cloud } of scans) ours.push(await attempt(bound, cloud, arrays, !!scan?.size));
    if (report('Mesh Lens', ours) < ENOUGH && !hard) process.exitCode = 1;
    for (const [peer, options] of Object.entries(PEERS)) {
      if (backend === 'cpu' && !scan?.size && wanted(`${name}: ${peer}`, !model))
        report(
          peer,
          attemptsOfOpen3d(
            scans.map(({ arrays }) => arrays),
            arrays,
            options,
          ),
        );
    }
  }
  console.log('Medians. The error is that of the worst corner of the box, in percent of its diagonal.');
  return results;
};
