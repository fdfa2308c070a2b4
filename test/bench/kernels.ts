// Each operation on the standard workloads: with its data resident, and as a user waits for it.
import { on } from '../support/engine';
import { unionRow } from './boolean-rows';
import { Bench, type Measurement } from './measure';
import { MESH_ROWS } from './mesh-rows';
import { SOLID_ROWS } from './solid-rows';
import { remeshRow } from './remesh-rows';
import { againstTarget, rounded, type Suite, table } from './suite';
import { WINDING_ROWS } from './winding-rows';

/** What n log n grows by from the closed workload to the large one. */
const N_LOG_N = (16 * Math.log(17_195_904)) / Math.log(1_074_744);

function printGrowth(rows: Measurement[]) {
  const pairs = rows.flatMap((large) => {
    const closed = rows.find(({ job, workload }) => job === large.job && workload === 'closed');
    return large.workload === 'large' && closed ? [{ large, closed }] : [];
  });
  if (pairs.length === 0) return;
  console.log(`\nFrom closed to large, n log n grows ${rounded(N_LOG_N)} times.`);
  const print = table(['job', 36], ['time', 9], ['memory', 9]);
  for (const { large, closed } of pairs)
    print(large.job, rounded(large.resident / closed.resident), rounded(large.peakBytes / closed.peakBytes));
}

export const kernels: Suite = async ({ backend, wanted, repeats }) => {
  const onGpu = backend === 'cuda';
  const bench = new Bench(on(backend));
  const print = table(['job', 36], ['resident', 9], ['whole', 9], ['peak MiB', 9], ['target', 11], ['check']);
  const rows = [];
  for (const row of [...WINDING_ROWS, ...MESH_ROWS, ...SOLID_ROWS, unionRow, remeshRow]) {
    const name = `${row.job}, ${row.workload}`;
    if (!wanted(name, onGpu || !row.slowOnCpu)) continue;
    try {
      const measured = await bench.measure(row, repeats ?? (onGpu ? 9 : 3));
      const { resident, whole, peakBytes, check } = measured;
      const target = onGpu ? row.gpuTarget : undefined;
      const figures = [resident, whole, peakBytes / 2 ** 20].map(rounded);
      print(name, ...figures, againstTarget(resident, target), check);
      rows.push({ ...measured, target });
    } catch (error) {
      console.log(`${name}: FAILED: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  bench.releaseAll();
  console.log('Milliseconds.');
  printGrowth(rows);
  return rows;
};
