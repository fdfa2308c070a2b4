import { Command } from 'commander';
import manifest from '../../package.json';
import { STEP_NAMES } from '../protocol/steps';
import { addCompare } from './commands/compare';
import { addConvert } from './commands/convert';
import { addDevices } from './commands/devices';
import { addInspect } from './commands/inspect';
import { addMcp } from './commands/mcp';
import { addMeasure } from './commands/measure';
import { addNormals } from './commands/normals';
import { addRender } from './commands/render';
import { addRun } from './commands/run';
import { addSample } from './commands/sample';
import { addStep } from './commands/step';
import { addWinding } from './commands/winding';
import { addCommonOptions } from './common-options';
import { reportFailure } from './errors';

/** Every command: one for each step in the table of operations, and the few that are not steps. */
const COMMANDS: Record<string, (program: Command) => unknown> = {
  inspect: addInspect,
  measure: addMeasure,
  render: addRender,
  ...Object.fromEntries(STEP_NAMES.map((name) => [name, (program: Command) => addStep(program, name)])),
  normals: addNormals,
  run: addRun,
  convert: addConvert,
  compare: addCompare,
  winding: addWinding,
  sample: addSample,
  devices: addDevices,
  mcp: addMcp,
};

/** Where `wanted` is a command's name, the program has that one alone, since each takes time to build. */
export function createProgram(wanted = ''): Command {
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

  for (const name of Object.hasOwn(COMMANDS, wanted) ? [wanted] : Object.keys(COMMANDS))
    COMMANDS[name](program);
  program.commands.forEach(addCommonOptions);
  return program;
}
