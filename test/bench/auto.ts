// Whole commands, from the start of the process to its end, on each back end and as `auto` chooses.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

import { on } from '../support/engine';
import { modelAt, scratchFolder } from '../support/files';
import { Bench, median } from './measure';
import { againstTarget, rounded, type Suite, table } from './suite';

/** How many times slower than the better back end `auto` may be. */
const ALLOWED = 1.2;

interface Printed {
  backend: string;
  milliseconds: { compute: number; check?: number };
  triangles?: number;
  sound?: boolean;
  after?: { closed: boolean };
  nearInside?: number;
}

const isSound = ({ sound, triangles }: Printed) => sound !== undefined && triangles! > 250_000;
const isClosed = ({ after }: Printed) => after!.closed;

/** Each lies near the point at which the GPU begins to pay on 16 cores, or is a case that once went wrong. */
const COMMANDS: [command: string, isRight: (printed: Printed) => boolean][] = [
  ['inspect closed.ply', isSound],
  ['inspect closed.ply copy1.ply copy2.ply copy3.ply', isSound],
  ['simplify closed.ply --ratio 0.01 -o out.ply', isClosed],
  ['simplify igea.ply --max-error 0.1% -o out.ply', isClosed],
  ['enhance closed.ply -o out.ply', isClosed],
  ['repair closed.ply -o out.ply', isClosed],
  ['offset igea.ply --distance 2% -o out.ply', isClosed],
  ['remesh igea.ply --triangles 100000 -o out.ply', isClosed],
  ['sample igea.ply --near 1000000 -o out.npz', ({ nearInside }) => Math.abs(nearInside! - 0.5) < 0.1],
];

function time(folder: string, command: string, backend: string) {
  const args = [resolve('dist/cli.js'), ...command.split(' '), '--json', '--backend', backend];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  const whole = performance.now() - start;
  assert.equal(status, 0, stderr);
  const lines = stdout.trim().split('\n');
  return { whole, printed: lines.map((line) => JSON.parse(line) as Printed) };
}

async function writeInputs(folder: string) {
  const bench = new Bench(on('cpu'));
  const { run, mesh } = await bench.load('closed');
  await run('save', { mesh, path: join(folder, 'closed.ply') });
  bench.releaseAll();
  for (const copy of [1, 2, 3]) copyFileSync(join(folder, 'closed.ply'), join(folder, `copy${copy}.ply`));
  copyFileSync(modelAt('igea.ply'), join(folder, 'igea.ply'));
}

export const auto: Suite = async ({ backend: best, wanted, repeats = 1 }) => {
  const folder = scratchFolder();
  await writeInputs(folder);
  const backends = best === 'cuda' ? ['cpu', 'cuda', 'auto'] : ['cpu', 'auto'];
  if (best !== 'cuda') console.log('There is no GPU, so cuda is skipped.');
  const titles = backends.map((name): [string, number] => [name, 14]);
  const print = table(['command', 50], ...titles, ['chose', 6], ['× best', 7], ['target', 11]);
  const rows = [];
  for (const [command, isRight] of COMMANDS.filter(([command]) => wanted(command))) {
    const times = backends.map((backend) => {
      const runs = Array.from({ length: repeats }, () => time(folder, command, backend));
      const { printed } = runs[0];
      assert.ok(printed.every(isRight), `${command} is wrong on ${backend}`);
      const computing = printed.reduce((sum, { milliseconds: ms }) => sum + ms.compute + (ms.check ?? 0), 0);
      return { backend, whole: median(runs.map(({ whole }) => whole)), computing, ran: printed[0].backend };
    });
    const chosen = times.at(-1)!;
    const ratio = chosen.whole / Math.min(...times.slice(0, -1).map(({ whole }) => whole));
    const cells = times.map(({ whole, computing }) => `${rounded(whole)} (${rounded(computing)})`);
    print(command, ...cells, chosen.ran, ratio.toFixed(2), againstTarget(ratio, ALLOWED));
    rows.push({ command, times, ratio });
  }
  console.log('Milliseconds. In brackets, the part spent computing, with the start of CUDA.');
  return rows;
};
