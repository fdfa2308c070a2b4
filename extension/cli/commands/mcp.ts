import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import { EngineClient } from '../../engine/client';
import { distFolder } from '../../engine/load-addon';
import { commonOptionsOf } from '../common-options';
import { about } from '../errors';

async function mcp(folders: string[], _options: object, command: Command): Promise<void> {
  const { backend, device, memoryLimit, tessellation, assumeUnit, require } = commonOptionsOf(command);
  if (require.length > 0) throw new Error('mcp has no fields for --require');
  for (const folder of folders) {
    await about(folder, async () => {
      if (!(await stat(folder)).isDirectory()) throw new Error('is not a folder.');
    });
  }
  const { serveTools } = await import(/* webpackChunkName: "mcp" */ '../../tools/mcp');
  serveTools({
    // A server runs for hours, and must outlive a crash or a CUDA fault.
    engine: new EngineClient({ script: path.join(distFolder, 'engine.js'), log: console.error }),
    roots: folders.map((folder) => path.resolve(folder)),
    options: { backend, device, memoryLimit, tessellation },
    assumeUnit,
  });
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('Serve tools for coding agents by the Model Context Protocol, on standard input and output.')
    .argument(
      '[folder...]',
      "What the tools may read and write. By default the client's roots, else the working folder.",
    )
    .action(mcp);
}
