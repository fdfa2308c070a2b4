import type { Command } from 'commander';
import type { Device } from '../../protocol/engine';
import type { CommonOptions } from '../arguments';
import { Session } from '../session';
import { block, count, type Row, size } from '../terminal/text';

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
  const start = performance.now();
  const found = await session.devices();
  const milliseconds = { read: 0, compute: Math.round(performance.now() - start), write: 0 };
  const summary = block(`Computing on ${found.backend === 'cuda' ? 'CUDA' : 'the CPU'}`, [
    ['Why', found.reason],
    ['Engine', found.engine === 'wasm' ? 'WebAssembly' : 'native'],
    ['CPU threads', count(found.threads)],
  ]);
  const gpus = found.devices.map((gpu) =>
    block(`GPU ${gpu.index}: ${gpu.name}${gpu.index === found.device ? ' (in use)' : ''}`, describe(gpu)),
  );
  session.print({ ...found, warnings: [], milliseconds }, [summary, ...gpus].join('\n\n'));
}

export function addDevices(program: Command): void {
  program
    .command('devices')
    .description("show which back end is in use, why, and each GPU's limits")
    .action((options: CommonOptions) => Session.run(options, devices));
}
