// npm run bench -- [--backend cpu|cuda] [--only PATTERN] [--repeats N] [--json FILE]
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

import { engine, on } from '../support/engine';
import { Bench } from './measure';
import { MESH_ROWS } from './mesh-rows';
import { WINDING_ROWS } from './winding-rows';

const { values: options } = parseArgs({
  options: {
    backend: { type: 'string', default: 'auto' },
    only: { type: 'string' },
    repeats: { type: 'string' },
    json: { type: 'string' },
  },
});

const WIDTHS = [36, 10, 9, 9, 11, 16];
const printRow = (...cells: string[]) =>
  console.log(
    cells.map((cell, i) => (i === 0 ? cell.padEnd(WIDTHS[0]) : cell.padStart(WIDTHS[i] ?? 0))).join('  '),
  );
const rounded = (value: number) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

async function main() {
  const { backend, reason, threads, devices, device } = await engine.devices({
    backend: options.backend as never,
  });
  if (options.backend === 'cuda' && backend !== 'cuda') throw new Error(reason);
  const onGpu = backend === 'cuda';
  const hardware = { cpu: cpus()[0].model, threads, gpu: onGpu ? devices[device!].name : null };
  console.log(`${reason} (${hardware.cpu})\n`);
  printRow('job', 'resident', 'whole', 'peak MiB', 'target', 'peer*', 'check');

  const bench = new Bench(on(backend));
  const rows = [];
  for (const row of [...WINDING_ROWS, ...MESH_ROWS]) {
    const name = `${row.job}, ${row.workload}`;
    if (options.only ? !new RegExp(options.only).test(name) : !onGpu && row.slowOnCpu) continue;
    try {
      const measured = await bench.measure(row, Number(options.repeats ?? (onGpu ? 9 : 3)));
      const { resident, whole, peakBytes, check } = measured;
      const [target, peer] = onGpu ? [row.gpuTarget, row.gpuPeer] : [];
      const verdict = target ? `${target} ${resident <= target ? 'met' : 'MISSED'}` : '';
      printRow(
        name,
        rounded(resident),
        rounded(whole),
        rounded(peakBytes / 2 ** 20),
        verdict,
        peer?.join(' ') ?? '',
        check,
      );
      rows.push({ ...measured, target, publishedPeer: peer });
    } catch (error) {
      console.log(`${name}: FAILED: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  console.log('\nMilliseconds. * Measured on an H200, and not in this run.\n');

  const json = JSON.stringify({ backend, hardware, rows });
  if (options.json) writeFileSync(options.json, json);
  else console.log(json);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
