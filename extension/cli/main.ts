import { Command, CommanderError } from 'commander';
import manifest from '../../package.json';
import { addCommonOptions } from './arguments';
import { addCompare } from './commands/compare';
import { addConvert } from './commands/convert';
import { addDevices } from './commands/devices';
import { addEnhance } from './commands/enhance';
import { addInspect } from './commands/inspect';
import { addNormals } from './commands/normals';
import { addRepair } from './commands/repair';
import { addSimplify } from './commands/simplify';
import { addWinding } from './commands/winding';
import { ExitCode, reportFailure } from './errors';

const program = new Command('meshlens')
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  .configureOutput({
    // Commander puts its "Did you mean" on a line of its own.
    outputError: (text) =>
      reportFailure(
        text
          .replace(/^error: /, '')
          .trim()
          .replace(/\n(?=\(Did)/, ' '),
      ),
  });

const commands = [
  addInspect,
  addConvert,
  addNormals,
  addWinding,
  addSimplify,
  addEnhance,
  addRepair,
  addCompare,
  addDevices,
];
for (const add of commands) add(program);
program.commands.forEach(addCommonOptions);

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(error);
  process.exit();
});

program.parseAsync(process.argv.slice(2), { from: 'user' }).catch((error: unknown) => {
  if (!(error instanceof CommanderError)) reportFailure(error);
  else if (error.exitCode !== 0) process.exitCode = ExitCode.failed;
});
