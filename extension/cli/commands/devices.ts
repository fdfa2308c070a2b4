import type { Command } from 'commander';
import * as z from 'zod';
import type { Device } from '../../protocol/engine';
import { Session } from '../session';
import { block, count, type Row, size } from '../terminal/text';

const fields = z.object({ threads: z.int(), device: z.int().nullable() });

function describe({ computeCapability, memory, freeMemory, problem, limits }: Device): Row[] {
  const rows: Row[] = [
    ['Compute capability', computeCapability],
    ['Memory', freeMemory === null ? size(memory) : `${size(freeMemory)} free of ${size(memory)}`],
    ['Multiprocessors', count(limits.multiprocessors)],
    ['Threads a block', count(limits.threadsPerBlock)],
    ['Blocks a launch', count(limits.blocksPerLaunch)],
    ['Shared memory a block', size(limits.sharedMemoryPerBlock)],
    ['Watchdog', limits.watchdog ? 'yes' : 'no'],
  ];
  return problem ? [['Cannot be used', problem, 'yellow'], ...rows] : rows;
}

async function devices(session: Session): Promise<void> {
  const { backend, device } = session.options;
  const start = performance.now();
  const found = await session.engine.devices({ backend, device });
  const milliseconds = { read: 0, compute: Math.round(performance.now() - start), write: 0 };
  const summary = block(`Computing on ${found.backend === 'cuda' ? 'CUDA' : 'the CPU'}`, [
    ['Why', found.reason],
    ['Engine', found.engine === 'wasm' ? 'WebAssembly' : 'native'],
    ['CPU threads', count(found.threads)],
  ]);
  const gpus = found.devices.map((gpu) =>
    block(`GPU ${gpu.index}: ${gpu.name}${gpu.index === found.device ? ' (in use)' : ''}`, describe(gpu)),
  );
  session.print('meshlens', { ...found, warnings: [], milliseconds }, [summary, ...gpus].join('\n\n'));
}

export function addDevices(program: Command): void {
  program
    .command('devices')
    .description("Show which back end is in use, why, and each GPU's limits.")
    .action((_options, command: Command) => Session.run(command, fields, devices));
}
